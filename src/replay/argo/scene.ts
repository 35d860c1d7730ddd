import type { Frame, Settings } from '../../domain/frame.js';
import type { Basis } from '../../domain/kubernetes.js';
import type { Range } from '../../domain/range.js';
import type { SourceRef } from '../../domain/record.js';
import type { RolloutStatus, Step } from '../../domain/rollout.js';
import type { Instant } from '../../domain/time.js';
import type { Plan, RolloutStrategy } from '../../models/argo/plan.js';
import type { ReplicaSet, RolloutState } from '../../models/argo/state.js';
import type { Era } from '../../models/argo/traits.js';

export interface Modelled {
  plan: Plan;
  state: RolloutState;
  era: Era;
  /** Neither the plan nor the state is a guess. */
  exact: boolean;
}

/** What each Service or subset selects: a hash, null for every revision, or undefined if it is not on record. */
export interface Routing {
  stable?: string | null;
  canary?: string | null;
  active?: string | null;
  preview?: string | null;
  /** The canary's weight at the router itself. */
  weight?: number;
}

/** One moment of a Rollout, as far as a log and the API's records tell it alike. The story makes a frame of it. */
export interface Scene extends Pick<
  Frame,
  | 'at'
  | 'ref'
  | 'capacity'
  | 'losses'
  | 'decisions'
  | 'happenings'
  | 'breaches'
  | 'touches'
  | 'sync'
  | 'labels'
  | 'spec'
> {
  versions: Range;
  strategy: RolloutStrategy | null;
  settings: Settings;
  /** The hash of the template, and the revision that it was given. */
  template: string | null;
  revision: number | null;
  /** The update began before the record does. */
  inherited: boolean;
  status: RolloutStatus;
  /** Who wrote the status, where the record tells, and whether it was stored. */
  actor: string | null;
  basis: Basis;
  /** `spec.paused`. */
  paused: boolean;
  /** A restart is under way, which may always take one pod. */
  restarting: boolean;
  steps: readonly (Step | undefined)[];
  stepCount: number | null;
  images?: readonly string[];
  /** The model's view of what this moment leaves; null where the record does not show enough for one. */
  model: Modelled | null;
  routing: Routing;
  /** It comes from another kind of record than the scene before it, so their differences are no writes. */
  seam?: boolean;
  replicaSets: readonly Omit<ReplicaSet, 'available'>[];
}

/** The same state at another moment, with nothing happening in it. */
export const interlude = (scene: Scene, at: Instant | null, ref: SourceRef): Scene => ({
  ...scene,
  at,
  ref,
  losses: [],
  decisions: [],
  happenings: [],
  breaches: [],
  touches: [],
  sync: undefined,
});

/** The Rollout is gone, and with it its promises. One that is made again under its name owes nothing to this scene. */
export const deletion = (last: Scene, at: Instant | null, ref: SourceRef): Scene => ({
  ...interlude(last, at, ref),
  template: null,
  status: {},
  capacity: { ...last.capacity, floor: null, ceiling: null },
  model: null,
  routing: {},
  seam: true,
});
