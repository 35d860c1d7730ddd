import type { Frame, SeenBlocker, Settings, Wait } from '../../core/frame.js';
import type { Range } from '../../core/range.js';
import type { Basis, SourceRef } from '../../core/record.js';
import type { Instant } from '../../core/time.js';
import type { SyncInput } from './compare.js';
import type { ReleaseRange } from './model/releases.js';
import type { RolloutStrategy } from './model/spec.js';
import type { ReplicaSetState, Selectors } from './model/state.js';
import type { RolloutStatus, Step } from './rollout.js';

export interface Modelled extends SyncInput {
  release: ReleaseRange;
  /** Neither the spec nor the state is a guess. */
  exact: boolean;
}

export type Sized = Pick<ReplicaSetState, 'hash' | 'revision' | 'size' | 'scaleDownAt'>;

/** What each Service or subset selects: a hash, null for every revision, or undefined if it is not on record. */
export interface Routing extends Selectors {
  /** The canary's weight at the router itself. */
  weight?: number;
  /** The name of a header route that leads to the canary. */
  headerRoute?: string;
}

/** These stand for the hashes of ReplicaSets that a log never names. No hash has brackets. */
export const UNNAMED = '(current)';
export const UNNAMED_STABLE = '(stable)';

export const isNamed = (hash: string): boolean => hash !== UNNAMED && hash !== UNNAMED_STABLE;

/** How a log's lines say that the Rollout stands, where they show too little of its status to tell. */
export interface Standing {
  /** `unseen`: nothing shows an update. `unknown`: something does, and nothing shows its state. */
  state: 'unseen' | 'unknown' | 'moving' | 'paused' | 'aborted' | 'timed-out' | 'invalid' | 'promoted' | 'deleted';
  /** The controller's own words on why it is aborted or invalid. */
  message: string | null;
  wait: Wait | null;
}

/** One moment of a Rollout, as far as a log and the API's records tell it alike. `frameOf` makes a frame of it. */
export interface RolloutSnapshot extends Pick<
  Frame,
  | 'at'
  | 'ref'
  | 'capacity'
  | 'losses'
  | 'decisions'
  | 'events'
  | 'violations'
  | 'damage'
  | 'statusWrites'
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
  /** Absent where the status tells. */
  standing?: Standing;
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
  /** It comes from another kind of record than the snapshot before it, so their differences are no writes. */
  sourceBoundary?: boolean;
  blocker?: SeenBlocker | null;
  /** The controller has yet to see the latest spec. */
  unobserved?: boolean;
  /** The template is that of an earlier revision, within `rollbackWindow`. */
  withinWindow?: boolean;
  /** What a log says that holds up the router. */
  routerWait?: Wait | null;
  remarks?: Frame['remarks'];
  replicaSets: readonly Sized[];
}

const NONE: readonly never[] = [];

type Moment = Pick<RolloutSnapshot, 'at' | 'ref'> & Partial<RolloutSnapshot>;

/** Every snapshot of a log has the same fields in the same order, which keeps reading and copying them fast. */
const snapshotFrom = (state: RolloutSnapshot, moment: Moment): RolloutSnapshot =>
  ({
    at: moment.at,
    ref: moment.ref,
    versions: state.versions,
    strategy: state.strategy,
    settings: state.settings,
    template: state.template,
    revision: state.revision,
    inherited: state.inherited,
    standing: state.standing,
    status: state.status,
    actor: state.actor,
    basis: state.basis,
    paused: state.paused,
    restarting: state.restarting,
    labels: state.labels,
    spec: state.spec,
    steps: state.steps,
    stepCount: state.stepCount,
    images: state.images,
    replicaSets: state.replicaSets,
    capacity: state.capacity,
    damage: state.damage,
    routing: state.routing,
    routerWait: state.routerWait,
    withinWindow: state.withinWindow,
    model: state.model,
    sourceBoundary: state.sourceBoundary,
    blocker: state.blocker,
    unobserved: state.unobserved,
    losses: moment.losses ?? NONE,
    decisions: moment.decisions ?? NONE,
    events: moment.events ?? NONE,
    violations: moment.violations ?? NONE,
    statusWrites: moment.statusWrites ?? NONE,
    remarks: moment.remarks,
    sync: moment.sync,
  }) satisfies Record<keyof RolloutSnapshot, unknown>;

export const createSnapshot = (fields: RolloutSnapshot): RolloutSnapshot => snapshotFrom(fields, fields);

/** The same state at another moment, with only what `changes` gives happening there. */
export const carryForward = (
  snapshot: RolloutSnapshot,
  at: Instant | null,
  ref: SourceRef,
  changes?: Partial<RolloutSnapshot>,
): RolloutSnapshot => Object.assign(snapshotFrom(snapshot, { at, ref }), changes);

/** The Rollout is deleted. One that is created again under its name starts with empty state. */
export const deletion = (last: RolloutSnapshot, at: Instant | null, ref: SourceRef): RolloutSnapshot =>
  carryForward(last, at, ref, {
    template: null,
    status: {},
    standing: undefined,
    capacity: { ...last.capacity, desired: null, floor: null, ceiling: null },
    blocker: null,
    model: null,
    routing: {},
    sourceBoundary: true,
  });
