// What a sync read, as the model takes it.
import type { RolloutStatus } from '../rollout.js';
import { END_OF_TIME, SECOND } from '../../../core/time.js';
import { type ReplicaSetState, type RolloutState, isPromoted } from '../model/state.js';
import type { SyncState } from './estimate.js';
import type { Sized } from './sizes.js';
import { type PodAllocation, podsIn } from './pod-allocation.js';
import { lineOf, linesOf } from './syncs.js';

const withPods = (sets: readonly Sized[], allocation: PodAllocation | undefined): ReplicaSetState[] =>
  sets.map(({ hash, revision, size, scaleDownAt }) => ({
    hash,
    revision,
    size,
    available: podsIn(allocation, hash) ?? 0,
    scaleDownAt,
  }));

function statusIn({ sync, steps, status }: SyncState, read: RolloutStatus): RolloutStatus {
  const finished =
    sync.markers.includes('no-steps-remain') || (read.currentStepIndex === undefined && isPromoted(read));
  const index = finished
    ? (steps.count ?? Math.max(read.currentStepIndex ?? 0, steps.steps.length))
    : read.currentStepIndex;
  // The preview Service is switched before the sizes are set.
  const previewSelector = status.blueGreen?.previewSelector;
  const blueGreen =
    read.blueGreen && read.blueGreen.previewSelector !== previewSelector
      ? { ...read.blueGreen, previewSelector }
      : read.blueGreen;
  return index === read.currentStepIndex && blueGreen === read.blueGreen
    ? read
    : { ...read, currentStepIndex: index, blueGreen };
}

const stateWith = (
  view: SyncState,
  read: RolloutStatus,
  sets: readonly Sized[],
  allocation: PodAllocation | undefined,
): RolloutState => ({
  template: view.template ?? '',
  status: statusIn(view, read),
  replicaSets: withPods(sets, allocation),
  selected: linesOf(view.sync, 'referenced').map(({ fact }) => fact.hash),
  scalingEvent: view.sync.markers.includes('scaling-event'),
  now: view.sync.at,
});

const stateRead = (view: SyncState, allocation = view.allocations?.likeliest): RolloutState =>
  stateWith(view, view.read, view.sizing.before, allocation);

export const stateLeft = (view: SyncState): RolloutState =>
  stateWith(view, view.status, view.sizing.after, view.allocations?.likeliest);

/** What the sync most likely read, and then what a cache that was a moment behind would have shown it. */
export function likelyStates(view: SyncState, previous: SyncState | undefined): [RolloutState, ...RolloutState[]] {
  const { sync, allocations } = view;
  const state = stateRead(view);
  const others = (allocations?.rivals ?? []).map((allocation) => stateRead(view, allocation));
  // Times in the log are whole seconds, and before 1.0 a deadline's time is not logged at all.
  const waiting = state.replicaSets.some(({ scaleDownAt }) => scaleDownAt !== null);
  if (state.now !== null && (waiting || state.status.pauseConditions))
    others.push({ ...state, now: state.now + SECOND });
  if (waiting && !lineOf(sync, 'deadline')) others.push({ ...state, now: END_OF_TIME });
  if (!previous?.sync.start) return [state, ...others];
  if (previous.sizing.writes.length)
    others.push({ ...state, replicaSets: withPods(previous.sizing.before, allocations?.likeliest) });
  if (previous.read !== view.read && previous.sync.start.fact.resourceVersion === sync.start?.fact.resourceVersion) {
    others.push({ ...state, status: statusIn(previous, previous.read) });
  }
  return [state, ...others];
}

/** Where there are more, they are sampled evenly. */
const MOST_SPLITS = 500;

/** Under every way of sharing the available pods between the new ReplicaSet and one other. */
export function* conceivableStates(view: SyncState): Generator<RolloutState> {
  const allocation = view.allocations?.likeliest ?? [];
  const template = view.template ?? '';
  const { replicas = Infinity, updatedReplicas } = view.status;
  for (const other of allocation.filter(({ hash }) => hash !== template)) {
    const both = (podsIn(allocation, template) ?? 0) + other.pods;
    const least = view.whole ? Math.max(0, both - (replicas - (updatedReplicas ?? 0))) : 0;
    const most = view.whole ? Math.min(both, updatedReplicas ?? both) : both;
    const stride = Math.max(1, Math.ceil((most - least) / MOST_SPLITS));
    for (let pods = least; pods <= most; pods += stride)
      yield stateRead(view, [{ hash: template, pods }, { hash: other.hash, pods: both - pods }, ...allocation]);
  }
}
