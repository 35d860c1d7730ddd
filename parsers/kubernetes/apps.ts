// The kinds of the `apps` group.
import type { z } from 'zod';
import { parseTime } from '../../src/core/time.js';
import type {
  DaemonSetSpec,
  DaemonSetStatus,
  DeploymentSpec,
  DeploymentStatus,
  Meta,
  ReplicaSet,
  StatefulSetSpec,
  StatefulSetStatus,
} from '../../src/kubernetes/objects.js';
import { templateDigest } from '../../src/kubernetes/template.js';
import type { ReplicaSetLabels } from './kind.js';
import { hashIn, metadata, numberAnnotated } from './metadata.js';
import { conditions, count, countOrText, flag, opaque, pick, text, whole } from './schema.js';

const commonSpec = { minReadySeconds: count, selector: opaque, template: opaque };
const strategy = whole({ type: text, rollingUpdate: whole({ maxSurge: countOrText, maxUnavailable: countOrText }) });
const counters = { observedGeneration: count, replicas: count, readyReplicas: count, availableReplicas: count };

export const deploymentSpec: z.ZodType<DeploymentSpec> = whole({
  ...commonSpec,
  replicas: count,
  paused: flag,
  progressDeadlineSeconds: count,
  strategy,
});

export const deploymentStatus: z.ZodType<DeploymentStatus> = pick({
  ...counters,
  updatedReplicas: count,
  unavailableReplicas: count,
  collisionCount: count,
  conditions,
});

export const statefulSetSpec: z.ZodType<StatefulSetSpec> = whole({
  ...commonSpec,
  replicas: count,
  podManagementPolicy: text,
  ordinals: whole({ start: count }),
  updateStrategy: whole({ type: text, rollingUpdate: whole({ partition: count, maxUnavailable: countOrText }) }),
});

export const statefulSetStatus: z.ZodType<StatefulSetStatus> = pick({
  ...counters,
  currentReplicas: count,
  updatedReplicas: count,
  currentRevision: text,
  updateRevision: text,
});

export const daemonSetSpec: z.ZodType<DaemonSetSpec> = whole({ ...commonSpec, updateStrategy: strategy });

export const daemonSetStatus: z.ZodType<DaemonSetStatus> = pick({
  observedGeneration: count,
  desiredNumberScheduled: count,
  currentNumberScheduled: count,
  updatedNumberScheduled: count,
  numberReady: count,
  numberAvailable: count,
  numberUnavailable: count,
});

export const replicaSetBody = pick(
  { spec: pick({ replicas: count, template: opaque }), status: pick({ ...counters, conditions }) },
  { metadata },
);

export function replicaSetOf(
  { metadata, spec, status }: z.output<typeof replicaSetBody>,
  meta: Meta,
  labels: ReplicaSetLabels,
): ReplicaSet {
  const failure = status?.conditions?.find(({ type, status }) => type === 'ReplicaFailure' && status === 'True');
  return {
    kind: 'ReplicaSet',
    ...meta,
    hash: hashIn(metadata.labels, labels.hashLabel) ?? meta.name,
    template: templateDigest(spec?.template),
    size: spec?.replicas ?? 1,
    pods: status?.replicas ?? 0,
    available: status?.availableReplicas ?? 0,
    observedGeneration: status?.observedGeneration ?? null,
    failure: failure ? (failure.message ?? failure.reason ?? failure.type) : null,
    failingSince: parseTime(failure?.lastTransitionTime),
    revision: numberAnnotated(metadata, labels.revision),
    desiredReplicas: numberAnnotated(metadata, labels.desiredReplicas),
    maxReplicas: numberAnnotated(metadata, labels.maxReplicas),
    scaleDownAt: parseTime(metadata.annotations?.['scale-down-deadline']),
  };
}
