// What one sync reads: plain data, with no value that differs between two equal states.
import type { Instant } from '../../../core/time.js';
import type { ResolvedSpec } from './spec.js';

export interface ReplicaSetState {
  hash: string;
  revision: number;
  size: number;
  /** As cached, so it may exceed the size. */
  available: number;
  /** Available pods that are older than `restartAt`. */
  outdated: number;
  /** The `spec.replicas` that it was last sized for; null if unknown. */
  sizedFor: number | null;
  /** Its scale-down deadline. */
  scaleDownAt: Instant | null;
}

export type ServiceRole = 'stable' | 'canary' | 'active' | 'preview';

/** The hash that each Service or subset selects. Null selects every revision; undefined is no such Service. */
export type Selectors = Partial<Record<ServiceRole, string | null>>;

/** An experiment or a plug-in step counts as the step's run. */
export type RunRole = 'step' | 'background' | 'pre-promotion' | 'post-promotion';

/** The phase of each current run: `Running`, `Successful`, `Failed`, `Error`, `Inconclusive` or `Terminated`. */
export type Runs = Partial<Record<RunRole, string>>;

export interface Pause {
  reason: string;
  since: Instant | null;
}

/** The canary's weight and the two hashes, as the controller last recorded them. */
export interface RecordedWeights {
  weight: number;
  canary: string | null;
  stable: string | null;
  verified: boolean;
}

/** The counts at the last sync, and when they last showed progress. */
export interface ProgressMark {
  at: Instant;
  updated: number;
  available: number;
  others: number;
  timedOut: boolean;
}

export interface Status {
  currentPodHash: string | null;
  stableRS: string | null;
  stepIndex: number;
  abort: boolean;
  promoteFull: boolean;
  /** The controller has paused. If `pauses` is empty all the same, a person has promoted. */
  controllerPause: boolean;
  pauses: readonly Pause[];
  weights: RecordedWeights | null;
  activeSelector: string | null;
  previewSelector: string | null;
  /** The preview was approved, and grows to the full size. */
  previewCheckpoint: boolean;
  /** Null while no progress deadline runs. */
  progress: ProgressMark | null;
}

export interface RolloutState {
  status: Status;
  /** Oldest first. */
  replicaSets: readonly ReplicaSetState[];
  selectors: Selectors;
  /** Hashes that something selects whose role is not known. */
  selectedElsewhere: readonly string[];
  /** The canary's weight at the router. */
  weight: number;
  /** A header route leads to the canary. */
  headerRoute: boolean;
  runs: Runs;
}

/** With a status of its own. The search copies millions, and a spread of what was spread before is slow in Node 20. */
export const copyOf = (state: RolloutState, status = state.status, runs = state.runs): RolloutState => ({
  status: {
    currentPodHash: status.currentPodHash,
    stableRS: status.stableRS,
    stepIndex: status.stepIndex,
    abort: status.abort,
    promoteFull: status.promoteFull,
    controllerPause: status.controllerPause,
    pauses: status.pauses,
    weights: status.weights,
    activeSelector: status.activeSelector,
    previewSelector: status.previewSelector,
    previewCheckpoint: status.previewCheckpoint,
    progress: status.progress,
  },
  replicaSets: state.replicaSets,
  selectors: state.selectors,
  selectedElsewhere: state.selectedElsewhere,
  weight: state.weight,
  headerRoute: state.headerRoute,
  runs,
});

export const changed = (set: ReplicaSetState, changes: Partial<ReplicaSetState>): ReplicaSetState => ({
  hash: set.hash,
  revision: changes.revision ?? set.revision,
  size: changes.size ?? set.size,
  available: changes.available ?? set.available,
  outdated: changes.outdated ?? set.outdated,
  sizedFor: changes.sizedFor ?? set.sizedFor,
  scaleDownAt: changes.scaleDownAt === undefined ? set.scaleDownAt : changes.scaleDownAt,
});

export const isPromoted = ({ stableRS, currentPodHash }: Status): boolean =>
  stableRS !== null && stableRS === currentPodHash;

/** A run that was stopped early counts as a success. */
export const hasPassed = (phase: string | undefined): boolean => phase === 'Successful' || phase === 'Terminated';

export const PAUSE_STEP = 'CanaryPauseStep';
export const BLUE_GREEN_PAUSE = 'BlueGreenPause';
export const INCONCLUSIVE = 'InconclusiveAnalysisRun';

export const pauseFor = ({ pauses }: Status, reason: string): Pause | undefined =>
  pauses.find((pause) => pause.reason === reason);

export const replicaSetNamed = ({ replicaSets }: RolloutState, hash: string | null): ReplicaSetState | undefined =>
  replicaSets.find((replicaSet) => replicaSet.hash === hash);

export interface Roles {
  newRS: ReplicaSetState | undefined;
  /** Undefined when it is the new one too. */
  stable: ReplicaSetState | undefined;
  /** The others that have pods. */
  old: ReplicaSetState[];
}

export function rolesOf({ template }: ResolvedSpec, { status, replicaSets }: RolloutState): Roles {
  const roles: Roles = { newRS: undefined, stable: undefined, old: [] };
  for (const replicaSet of replicaSets) {
    if (replicaSet.hash === template) roles.newRS = replicaSet;
    else if (replicaSet.hash === status.stableRS) roles.stable = replicaSet;
    else if (replicaSet.size > 0) roles.old.push(replicaSet);
  }
  return roles;
}

/** It has this size, and exactly that many available pods. */
export const isFull = (replicaSet: ReplicaSetState | undefined, size: number): boolean =>
  replicaSet?.size === size && replicaSet.available === size;

export const hasAllPods = ({ size, available }: ReplicaSetState): boolean => size > 0 && available >= size;

export function meetsThreshold(
  { progressThreshold: threshold }: ResolvedSpec,
  available: number,
  wanted: number,
): boolean {
  if (!threshold) return false;
  return threshold.percent ? wanted > 0 && 100 * available >= threshold.value * wanted : available >= threshold.value;
}
