// API objects, cut down to what replay reads. Workloads keep their whole spec (masked), so that edits can be shown.
import type { JsonObject } from '../core/json.js';
import type { Instant } from '../core/time.js';
import type { Budget } from './budgets.js';
import type { Condition } from './conditions.js';

export interface Meta {
  /** Empty in a manifest that names none. */
  namespace: string;
  name: string;
  uid: string | null;
  generation: number | null;
  createdAt: Instant | null;
  /** It has a `deletionTimestamp`. */
  deleting: boolean;
  /** The controlling owner. */
  owner: { kind: string; name: string } | null;
}

export interface WorkloadOf<Kind extends string, Spec, Status> extends Meta {
  kind: Kind;
  labels: Record<string, string>;
  /** Its controller's revision annotation. */
  revision: number | null;
  spec: Spec;
  status: Status;
}

export interface JobSpec {
  parallelism?: number;
  completions?: number;
  completionMode?: string;
  backoffLimit?: number;
  backoffLimitPerIndex?: number;
  maxFailedIndexes?: number;
  activeDeadlineSeconds?: number;
  suspend?: boolean;
  managedBy?: string;
  podReplacementPolicy?: string;
  podFailurePolicy?: JsonObject;
  successPolicy?: JsonObject;
  selector?: JsonObject;
  template?: JsonObject;
}

export interface JobStatus {
  active?: number;
  ready?: number;
  terminating?: number;
  succeeded?: number;
  failed?: number;
  startTime?: string;
  completionTime?: string;
  completedIndexes?: string;
  failedIndexes?: string;
  uncountedTerminatedPods?: { succeeded?: string[]; failed?: string[] };
  conditions?: Condition[];
}

export type Job = WorkloadOf<'Job', JobSpec, JobStatus>;

export interface RollingBudgets {
  maxSurge?: Budget;
  maxUnavailable?: Budget;
}

export interface DeploymentSpec {
  replicas?: number;
  paused?: boolean;
  minReadySeconds?: number;
  progressDeadlineSeconds?: number;
  strategy?: { type?: string; rollingUpdate?: RollingBudgets };
  selector?: JsonObject;
  template?: JsonObject;
}

export interface DeploymentStatus {
  observedGeneration?: number;
  replicas?: number;
  updatedReplicas?: number;
  readyReplicas?: number;
  availableReplicas?: number;
  unavailableReplicas?: number;
  collisionCount?: number;
  conditions?: Condition[];
}

export type Deployment = WorkloadOf<'Deployment', DeploymentSpec, DeploymentStatus>;

export interface StatefulSetSpec {
  replicas?: number;
  minReadySeconds?: number;
  podManagementPolicy?: string;
  ordinals?: { start?: number };
  updateStrategy?: { type?: string; rollingUpdate?: { partition?: number; maxUnavailable?: Budget } };
  selector?: JsonObject;
  template?: JsonObject;
}

export interface StatefulSetStatus {
  observedGeneration?: number;
  replicas?: number;
  readyReplicas?: number;
  availableReplicas?: number;
  currentReplicas?: number;
  updatedReplicas?: number;
  currentRevision?: string;
  updateRevision?: string;
}

export type StatefulSet = WorkloadOf<'StatefulSet', StatefulSetSpec, StatefulSetStatus>;

export interface DaemonSetSpec {
  minReadySeconds?: number;
  updateStrategy?: { type?: string; rollingUpdate?: RollingBudgets };
  selector?: JsonObject;
  template?: JsonObject;
}

export interface DaemonSetStatus {
  observedGeneration?: number;
  desiredNumberScheduled?: number;
  currentNumberScheduled?: number;
  updatedNumberScheduled?: number;
  numberReady?: number;
  numberAvailable?: number;
  numberUnavailable?: number;
}

export type DaemonSet = WorkloadOf<'DaemonSet', DaemonSetSpec, DaemonSetStatus>;

export interface ReplicaSet extends Meta {
  kind: 'ReplicaSet';
  /** Its template hash label; its name if it has none. */
  hash: string;
  /** `templateDigest` of its template. */
  template: string;
  size: number;
  /** From its status, which lags. */
  pods: number;
  available: number;
  observedGeneration: number | null;
  /** Why it cannot create or delete pods. */
  failure: string | null;
  failingSince?: Instant | null;
  /** From its controller's annotations. */
  revision: number | null;
  desiredReplicas: number | null;
  maxReplicas: number | null;
  scaleDownAt: Instant | null;
}

export interface Pod extends Meta {
  kind: 'Pod';
  /** Its template hash or controller revision label. */
  hash: string | null;
  node: string | null;
  phase: string;
  ready: boolean;
  readySince: Instant | null;
  /** A container has exited, or waits to be started again. */
  crashed: boolean;
  /** The reason of its DisruptionTarget condition, or the kubelet's for evicting it. */
  disruption: string | null;
  trouble: PodTrouble | null;
  /** When the last of its containers started, if all are running. */
  runningSince: Instant | null;
  /** When it was last found not to be ready, if it is not. */
  unreadySince: Instant | null;
  /** How long its probes allow it to start. */
  startSeconds: number;
}

/** Why a pod is not running. */
export interface PodTrouble {
  /** The cluster's own: `Unschedulable`, `ImagePullBackOff`, `OOMKilled`. */
  reason: string;
  message: string | null;
  container: string | null;
  init: boolean;
  /** Of the container's last run. */
  exit: { code: number | null; reason: string | null } | null;
  restarts: number;
}

export interface Service extends Meta {
  kind: 'Service';
  /** The revision that it selects; null for all. */
  hash: string | null;
  /** The values of its selector's other labels. */
  selects: string[];
}

export type RouterKind = 'Ingress' | 'VirtualService' | 'HTTPRoute' | 'TraefikService';

/** An object that shares traffic between Services, whichever proxy reads it. */
export interface Router<Kind extends RouterKind = RouterKind> extends Meta {
  kind: Kind;
  rules: RouterRule[];
}

export interface RouterRule {
  name: string | null;
  /** It takes only the requests with some header. */
  byHeader: boolean;
  backends: (Backend & { weight: number })[];
  /** The weight that stands for all of the rule's traffic. */
  total: number;
}

export interface Backend {
  service: string;
  subset: string | null;
}

export interface DestinationRule extends Meta {
  kind: 'DestinationRule';
  /** The revision that each subset selects; null for all. */
  subsets: Record<string, string | null>;
}

export interface Autoscaler extends Meta {
  kind: 'HorizontalPodAutoscaler';
  minReplicas: number;
  maxReplicas: number | null;
}

/** A controller adds its own kinds here, by declaration merging. */
export interface ObjectKinds {
  Deployment: Deployment;
  StatefulSet: StatefulSet;
  DaemonSet: DaemonSet;
  Job: Job;
  ReplicaSet: ReplicaSet;
  Pod: Pod;
  Service: Service;
  Ingress: Router<'Ingress'>;
  VirtualService: Router<'VirtualService'>;
  HTTPRoute: Router<'HTTPRoute'>;
  TraefikService: Router<'TraefikService'>;
  DestinationRule: DestinationRule;
  HorizontalPodAutoscaler: Autoscaler;
}

export type ApiObject = ObjectKinds[keyof ObjectKinds];

export type WorkloadObject = Extract<ApiObject, { spec: object }>;

/** A custom resource may lack the status subresource, so that one write changes its spec and its status. */
export const isCustomWorkload = (kind: string): boolean =>
  !['Deployment', 'StatefulSet', 'DaemonSet', 'Job'].includes(kind);
