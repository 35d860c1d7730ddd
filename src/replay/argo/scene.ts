import type { Frame, Settings } from '../../domain/frame.js';
import type { Basis } from '../../domain/kubernetes.js';
import type { Range } from '../../domain/range.js';
import type { RolloutStatus, Step } from '../../domain/rollout.js';
import type { RolloutStrategy } from '../../models/argo/plan.js';
import type { ReplicaSet } from '../../models/argo/state.js';

/** One moment of a Rollout, as far as a log and the API's records tell it alike. The story makes a frame of it. */
export interface Scene extends Pick<
  Frame,
  'at' | 'ref' | 'capacity' | 'losses' | 'decisions' | 'happenings' | 'breaches'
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
  steps: readonly (Step | undefined)[];
  stepCount: number | null;
  images?: readonly string[];
  /** It comes from another kind of record than the scene before it, so their differences are no writes. */
  seam?: boolean;
  replicaSets: readonly Omit<ReplicaSet, 'available'>[];
}
