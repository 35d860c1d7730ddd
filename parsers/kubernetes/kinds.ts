// The kinds that replay reads. To read another, add it to `ApiObject` and to the table here.
import type { z } from 'zod';
import * as apps from './apps.js';
import * as traffic from './traffic.js';
import { subjectOf } from '../../src/core/observation.js';
import type { ApiObject, Meta, WorkloadOf } from '../../src/kubernetes/objects.js';
import { analysisRunBody, analysisRunOf, experimentBody, experimentOf, rolloutsOfRun } from '../argo/analysis.js';
import { rolloutSpec, rolloutStatus } from '../argo/rollout.js';
import { jobSpec, jobStatus } from './job.js';
import { type Metadata, labelsOf, metadata, numberAnnotated } from './metadata.js';
import { podBody, podOf, workloadOfPod } from './pod.js';
import { parse, pick, text } from './schema.js';

/** An object, and the workloads in whose stories it belongs. Only an Ingress can have several. */
export interface OwnedObject {
  object: ApiObject;
  subjects: string[];
}

export interface Kind<Body extends { metadata: Metadata } = { metadata: Metadata }> {
  /** Other projects use the same names for kinds of their own. */
  groups: readonly string[];
  /** Its name in URLs and audit events. */
  resource: string;
  schema: z.ZodType<Body>;
  read(body: Body, meta: Meta): OwnedObject | 'unrelated';
}

const kind = <Body extends { metadata: Metadata }>(entry: Kind<Body>): Kind => entry;

const under = (kind: string, names: readonly string[], object: ApiObject): OwnedObject | 'unrelated' =>
  names.length ? { object, subjects: names.map((name) => subjectOf(kind, object.namespace, name)) } : 'unrelated';

const itself = (object: ApiObject): OwnedObject | 'unrelated' => under(object.kind, [object.name], object);

function workload<Name extends string, Spec, Status>(
  name: Name,
  { metadata, spec, status }: { metadata: Metadata; spec?: Spec; status?: Status },
  meta: Meta,
  annotationPrefix?: string,
): WorkloadOf<Name, Partial<Spec>, Partial<Status>> {
  return {
    kind: name,
    ...meta,
    labels: labelsOf(metadata),
    revision: annotationPrefix ? numberAnnotated(metadata, `${annotationPrefix}/revision`) : null,
    spec: spec ?? {},
    status: status ?? {},
  };
}

const CORE = [''];
const APPS = ['apps', 'extensions'];
const ARGO = ['argoproj.io'];
const ISTIO = ['networking.istio.io'];

const KINDS: Record<ApiObject['kind'], Kind> = {
  Rollout: kind({
    groups: ARGO,
    resource: 'rollouts',
    schema: pick({ spec: rolloutSpec, status: rolloutStatus }, { metadata }),
    read: (body, meta) => itself(workload('Rollout', body, meta, apps.ANNOTATION_PREFIX.Rollout)),
  }),
  Deployment: kind({
    groups: APPS,
    resource: 'deployments',
    schema: pick({ spec: apps.deploymentSpec, status: apps.deploymentStatus }, { metadata }),
    read: (body, meta) => itself(workload('Deployment', body, meta, apps.ANNOTATION_PREFIX.Deployment)),
  }),
  StatefulSet: kind({
    groups: APPS,
    resource: 'statefulsets',
    schema: pick({ spec: apps.statefulSetSpec, status: apps.statefulSetStatus }, { metadata }),
    read: (body, meta) => itself(workload('StatefulSet', body, meta)),
  }),
  DaemonSet: kind({
    groups: APPS,
    resource: 'daemonsets',
    schema: pick({ spec: apps.daemonSetSpec, status: apps.daemonSetStatus }, { metadata }),
    read: (body, meta) => itself(workload('DaemonSet', body, meta)),
  }),
  Job: kind({
    groups: ['batch'],
    resource: 'jobs',
    schema: pick({ spec: jobSpec, status: jobStatus }, { metadata }),
    // An AnalysisRun's Job is the probe of one metric, not a workload.
    read: (body, meta) => (meta.owner?.kind === 'AnalysisRun' ? 'unrelated' : itself(workload('Job', body, meta))),
  }),
  ReplicaSet: kind({
    groups: APPS,
    resource: 'replicasets',
    schema: apps.replicaSetBody,
    read(body, meta) {
      const { owner } = meta;
      if (owner?.kind !== 'Rollout' && owner?.kind !== 'Deployment') return 'unrelated';
      return under(owner.kind, [owner.name], apps.replicaSetOf(body, meta, owner.kind));
    },
  }),
  Pod: kind({
    groups: CORE,
    resource: 'pods',
    schema: podBody,
    read(body, meta) {
      const owner = workloadOfPod(body.metadata, meta);
      return owner ? under(owner.kind, [owner.name], podOf(body, meta, owner.hash)) : 'unrelated';
    },
  }),
  Service: kind({
    groups: CORE,
    resource: 'services',
    schema: traffic.serviceBody,
    read: (body, meta) => itself(traffic.serviceOf(body, meta)),
  }),
  Ingress: kind({
    groups: ['networking.k8s.io', 'extensions'],
    resource: 'ingresses',
    schema: traffic.ingressBody,
    read: (body, meta) =>
      under('Rollout', traffic.rolloutsOfIngress(body.metadata, meta), traffic.ingressOf(body, meta)),
  }),
  VirtualService: kind({
    groups: ISTIO,
    resource: 'virtualservices',
    schema: traffic.virtualServiceBody,
    read: (body, meta) => itself(traffic.virtualServiceOf(body, meta)),
  }),
  DestinationRule: kind({
    groups: ISTIO,
    resource: 'destinationrules',
    schema: traffic.destinationRuleBody,
    read: (body, meta) => itself(traffic.destinationRuleOf(body, meta)),
  }),
  AnalysisRun: kind({
    groups: ARGO,
    resource: 'analysisruns',
    schema: analysisRunBody,
    read: (body, meta) => under('Rollout', rolloutsOfRun(meta), analysisRunOf(body, meta)),
  }),
  Experiment: kind({
    groups: ARGO,
    resource: 'experiments',
    schema: experimentBody,
    read: (body, meta) => under('Rollout', rolloutsOfRun(meta), experimentOf(body, meta)),
  }),
  HorizontalPodAutoscaler: kind({
    groups: ['autoscaling'],
    resource: 'horizontalpodautoscalers',
    schema: pick({}, { metadata, spec: pick({}, { scaleTargetRef: pick({}, { kind: text, name: text }) }) }),
    read: ({ spec: { scaleTargetRef: target } }, meta) =>
      under(target.kind, [target.name], { kind: 'HorizontalPodAutoscaler', ...meta }),
  }),
};

const WORKLOADS = new Set<unknown>(['Rollout', 'Deployment', 'StatefulSet', 'DaemonSet', 'Job']);
const BY_RESOURCE = new Map<unknown, string>(Object.entries(KINDS).map(([name, { resource }]) => [resource, name]));

export const isWorkloadKind = (name: unknown): boolean => WORKLOADS.has(name);

export const groupOf = (apiVersion: unknown): string | undefined =>
  typeof apiVersion === 'string' ? apiVersion.slice(0, Math.max(0, apiVersion.lastIndexOf('/'))) : undefined;

/** Where the record names no group, the name alone decides. */
export function kindNamed(name: unknown, group?: unknown): Kind | null {
  const entry = typeof name === 'string' && Object.hasOwn(KINDS, name) ? KINDS[name as keyof typeof KINDS] : null;
  return typeof group !== 'string' || entry?.groups.includes(group) ? entry : null;
}

export function kindOfResource(resource: unknown, group: unknown): string | null {
  const name = BY_RESOURCE.get(resource);
  return name && kindNamed(name, group) ? name : null;
}

/**
 * Whether a value at this path has the type that replay expects there. A patch may come without its object,
 * so every kind is asked.
 */
export function fitsAt(path: readonly string[], value: unknown): boolean {
  const sketch = path.reduceRight((inner, key) => (/^(\d+|-)$/.test(key) ? [inner] : { [key]: inner }), value);
  const concernsValue = ({ path: at }: z.core.$ZodIssue): boolean =>
    path.every((key, depth) => at[depth] === key || typeof at[depth] === 'number');
  return Object.values(KINDS).every(({ schema }) => !parse(schema, sketch).error?.issues.some(concernsValue));
}
