// What a sync read, as the model takes it.
import { END_OF_TIME, SECOND } from '../../../core/time.js';
import type { SyncInput } from '../compare.js';
import { type ReplicaSetState, type RolloutState, type Status, isPromoted } from '../model/state.js';
import { pauseEnd } from '../model/steps.js';
import type { RolloutStatus } from '../rollout.js';
import type { Sized } from '../snapshot.js';
import { modelStatus, runsOf } from '../status.js';
import type { SyncState } from './estimate.js';
import { type PodAllocation, podsIn } from './pod-allocation.js';
import { says } from './sync.js';

/** The state that a sync read, and the time at which it did. */
export type SyncRead = Omit<SyncInput, 'spec'>;

/** A log says that a sync is a scaling event, and not what the replicas were before. */
const OTHER_REPLICAS = -1;

function withPods(
  { sync, strategy, template }: SyncState,
  sets: readonly Sized[],
  allocation: PodAllocation | undefined,
): ReplicaSetState[] {
  const sizedFor = says(sync, 'scaling-event') ? OTHER_REPLICAS : null;
  // A blue-green status counts only the active pods, but the sync says so if the preview is not ready.
  const preview = strategy === 'blue-green' && !says(sync, 'preview-unready') ? template : null;
  return sets.map(({ hash, revision, size, scaleDownAt }) => ({
    hash,
    revision,
    size,
    available: hash === preview ? size : (podsIn(allocation, hash) ?? 0),
    outdated: 0,
    sizedFor,
    scaleDownAt,
  }));
}

/** The logged status, with what the sync's other lines add to it. */
function statusIn({ sync, steps, status: left }: SyncState, logged: RolloutStatus): Status {
  const status = modelStatus(logged);
  if (says(sync, 'no-steps-remain') || (logged.currentStepIndex === undefined && isPromoted(status)))
    status.stepIndex = steps.count ?? Math.max(status.stepIndex, steps.steps.length);
  // The preview Service is switched before the sizes are set.
  if (logged.blueGreen) status.previewSelector = left.blueGreen?.previewSelector ?? null;
  if (logged === left) return status;
  // If the log lacks the start or the length of a pause, the sync's word that it is over stands.
  const isTimed = pauseEnd(steps.steps[status.stepIndex] ?? {}, status) !== null;
  if (says(sync, 'unpaused') || (says(sync, 'pause-waited') && !isTimed)) {
    status.controllerPause = true;
    status.pauses = [];
  }
  return status;
}

/** A log does not show in what order ReplicaSets were made, but one within the rollback window is older than stable. */
const templateFirst = (sets: readonly Sized[], template: string | null): Sized[] =>
  sets.toSorted((a, b) => Number(b.hash === template) - Number(a.hash === template));

function stateWith(
  view: SyncState,
  logged: RolloutStatus,
  sets: readonly Sized[],
  allocation: PodAllocation | undefined,
): RolloutState {
  const status = statusIn(view, logged);
  return {
    status,
    replicaSets: withPods(
      view,
      says(view.sync, 'rollback-window') ? templateFirst(sets, view.template) : sets,
      allocation,
    ),
    selectors: view.strategy === 'blue-green' ? { active: status.activeSelector } : {},
    selectedElsewhere: view.sync.referenced.map(({ fact }) => fact.hash),
    weight: status.weights?.weight ?? 0,
    headerRoute: false,
    runs: runsOf(logged, (run) => view.runPhases[run]),
  };
}

const stateRead = (view: SyncState, allocation = view.allocations?.likeliest): RolloutState =>
  stateWith(view, view.read, view.sizing.before, allocation);

export const stateLeft = (view: SyncState): RolloutState =>
  stateWith(view, view.status, view.sizing.after, view.allocations?.likeliest);

export const likeliestRead = (view: SyncState): SyncRead => ({ state: stateRead(view), now: view.sync.at });

/** What else the sync may well have read, such as a cache that was a moment behind. */
export function otherReads(view: SyncState, previous: SyncState | undefined, { state, now }: SyncRead): SyncRead[] {
  const { sync, allocations } = view;
  const reads: SyncRead[] = [];
  for (const allocation of allocations?.rivals ?? []) reads.push({ state: stateRead(view, allocation), now });

  // Times in the log are whole seconds, and before 1.0 a deadline's time is not logged at all.
  const waiting = state.replicaSets.some(({ scaleDownAt }) => scaleDownAt !== null);
  if (now !== null && (waiting || state.status.pauses.length)) reads.push({ state, now: now + SECOND });
  const untimed = now === null && says(sync, 'pause-waited');
  if (untimed || (waiting && !sync.deadlines[0])) reads.push({ state, now: END_OF_TIME });

  if (!previous?.sync.start) return reads;
  if (previous.sizing.writes.length)
    reads.push({
      state: { ...state, replicaSets: withPods(view, previous.sizing.before, allocations?.likeliest) },
      now,
    });
  if (previous.read !== view.read && previous.sync.start.fact.resourceVersion === sync.start?.fact.resourceVersion)
    reads.push({ state: { ...state, status: statusIn(previous, previous.read) }, now });
  return reads;
}

/** Where there are more, they are sampled evenly. */
const MOST_ALLOCATIONS = 500;

/** Under every way of sharing the available pods between the new ReplicaSet and one other. */
export function* conceivableReads(view: SyncState): Generator<SyncRead> {
  const allocation = view.allocations?.likeliest ?? [];
  const template = view.template ?? '';
  const { replicas = Infinity, updatedReplicas } = view.status;
  for (const other of allocation.filter(({ hash }) => hash !== template)) {
    const both = (podsIn(allocation, template) ?? 0) + other.pods;
    const least = view.whole ? Math.max(0, both - (replicas - (updatedReplicas ?? 0))) : 0;
    const most = view.whole ? Math.min(both, updatedReplicas ?? both) : both;
    const stride = Math.max(1, Math.ceil((most - least) / MOST_ALLOCATIONS));
    for (let pods = least; pods <= most; pods += stride) {
      const shared = [{ hash: template, pods }, { hash: other.hash, pods: both - pods }, ...allocation];
      yield { state: stateRead(view, shared), now: view.sync.at };
    }
  }
}
