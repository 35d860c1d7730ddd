// API objects, cut down to what replay reads. Workloads keep their whole spec (masked), so that edits can be shown.
import type { JsonObject } from './json.js';
import type { Budget, Condition, RolloutSpec, RolloutStatus } from './rollout.js';
import type { Instant } from './time.js';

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

export interface Workload<Kind extends string, Spec, Status> extends Meta {
  kind: Kind;
  labels: Record<string, string>;
  /** The revision annotation of a Rollout or Deployment. */
  revision: number | null;
  spec: Spec;
  status: Status;
}

export type Rollout = Workload<'Rollout', RolloutSpec, RolloutStatus>;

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

export type Job = Workload<'Job', JobSpec, JobStatus>;

export interface RollingBudgets {
  maxSurge?: Budget;
  maxUnavailable?: Budget;
}

export interface Autoscaler extends Meta {
  kind: 'HorizontalPodAutoscaler';
}

export type ApiObject = Rollout | Job | Autoscaler;
