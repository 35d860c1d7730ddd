import type { Condition, RolloutStatus } from '../rollout.js';
import type { Instant } from '../../../core/time.js';

export interface ReplicaSetState {
  hash: string;
  revision: number;
  size: number;
  /** As cached, so it may exceed the size. */
  available: number;
  /** Its scale-down deadline. */
  scaleDownAt: Instant | null;
}

/** What one sync reads. */
export interface RolloutState {
  /** The hash of the spec's template. Its ReplicaSet may not exist yet. */
  template: string;
  status: RolloutStatus;
  replicaSets: readonly ReplicaSetState[];
  /** The hashes that Services and subsets point at. */
  selected: readonly string[];
  /** A ReplicaSet was last sized for another number of replicas, so the sync only scales. */
  scalingEvent: boolean;
  now: Instant | null;
}

/** 0.9 keeps it in two places. */
export const stableHash = (status: RolloutStatus): string | undefined => status.stableRS ?? status.canary?.stableRS;

export const isPromoted = (status: RolloutStatus): boolean =>
  stableHash(status) !== undefined && stableHash(status) === status.currentPodHash;

export const conditionOf = (status: { conditions?: Condition[] }, type: string): Condition | undefined =>
  status.conditions?.find((condition) => condition.type === type);

export const progressReason = (status: RolloutStatus): string | undefined => conditionOf(status, 'Progressing')?.reason;

export const pausedFor = (status: RolloutStatus, reason: string): boolean =>
  status.pauseConditions?.some((pause) => pause.reason === reason) ?? false;

export interface Roles {
  newRS: ReplicaSetState | undefined;
  /** Undefined when it is the new one too. */
  stable: ReplicaSetState | undefined;
  old: ReplicaSetState[];
}

export function rolesOf({ template, status, replicaSets }: RolloutState): Roles {
  const roles: Roles = { newRS: undefined, stable: undefined, old: [] };
  const stable = stableHash(status);
  for (const replicaSet of replicaSets) {
    if (replicaSet.hash === template) roles.newRS = replicaSet;
    else if (replicaSet.hash === stable) roles.stable = replicaSet;
    else if (replicaSet.size > 0) roles.old.push(replicaSet);
  }
  return roles;
}

export const isDue = ({ scaleDownAt }: ReplicaSetState, now: Instant | null): boolean =>
  scaleDownAt !== null && now !== null && scaleDownAt <= now;
