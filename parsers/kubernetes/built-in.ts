// The built-in kinds that replay reads.
import { JOB_PODS } from '../../src/kubernetes/facts.js';
import * as apps from './apps.js';
import { jobSpec, jobStatus } from './job.js';
import { defineKind, itself, replicaSetLabels, under, workloadOf } from './kind.js';
import { metadata } from './metadata.js';
import { podBody, podOf, workloadOfPod } from './pod.js';
import { count, pick, text } from './schema.js';

const APPS = ['apps', 'extensions'];

const DEPLOYMENT_LABELS = replicaSetLabels('pod-template-hash', 'deployment.kubernetes.io');

export const BUILT_IN_KINDS = {
  Deployment: defineKind({
    isWorkload: true,
    groups: APPS,
    resource: 'deployments',
    replicaSets: DEPLOYMENT_LABELS,
    schema: pick({ spec: apps.deploymentSpec, status: apps.deploymentStatus }, { metadata }),
    read: (body, meta) => itself(workloadOf('Deployment', body, meta, DEPLOYMENT_LABELS.revision)),
  }),
  StatefulSet: defineKind({
    isWorkload: true,
    groups: APPS,
    resource: 'statefulsets',
    schema: pick({ spec: apps.statefulSetSpec, status: apps.statefulSetStatus }, { metadata }),
    read: (body, meta) => itself(workloadOf('StatefulSet', body, meta)),
  }),
  DaemonSet: defineKind({
    isWorkload: true,
    groups: APPS,
    resource: 'daemonsets',
    schema: pick({ spec: apps.daemonSetSpec, status: apps.daemonSetStatus }, { metadata }),
    read: (body, meta) => itself(workloadOf('DaemonSet', body, meta)),
  }),
  Job: defineKind({
    isWorkload: true,
    groups: ['batch'],
    resource: 'jobs',
    schema: pick({ spec: jobSpec, status: jobStatus }, { metadata }),
    // An AnalysisRun's Job is the probe of one metric, not a workload.
    read: (body, meta) => (meta.owner?.kind === 'AnalysisRun' ? 'unrelated' : itself(workloadOf('Job', body, meta))),
  }),
  ReplicaSet: defineKind({
    groups: APPS,
    resource: 'replicasets',
    schema: apps.replicaSetBody,
    read(body, meta, owners) {
      const { owner } = meta;
      const labels = owner && owners.get(owner.kind);
      return labels ? under(owner.kind, [owner.name], apps.replicaSetOf(body, meta, labels)) : 'unrelated';
    },
  }),
  Pod: defineKind({
    groups: [''],
    resource: 'pods',
    schema: podBody,
    read(body, meta, owners) {
      const owner = workloadOfPod(body.metadata, meta, owners);
      if (!owner) return 'unrelated';
      return under(owner.kind === 'Job' ? JOB_PODS : owner.kind, [owner.name], podOf(body, meta, owner.hash));
    },
  }),
  HorizontalPodAutoscaler: defineKind({
    groups: ['autoscaling'],
    resource: 'horizontalpodautoscalers',
    schema: pick(
      {},
      {
        metadata,
        spec: pick(
          { minReplicas: count, maxReplicas: count },
          { scaleTargetRef: pick({}, { kind: text, name: text }) },
        ),
      },
    ),
    read: ({ spec: { scaleTargetRef: target, minReplicas = 1, maxReplicas = null } }, meta) =>
      under(target.kind, [target.name], { kind: 'HorizontalPodAutoscaler', ...meta, minReplicas, maxReplicas }),
  }),
};
