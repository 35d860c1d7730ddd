// Follows a workload through the API's records: what every controller that works from them starts with.
import type { Action } from '../core/events.js';
import type { Loss } from '../core/frame.js';
import type { Observation } from '../core/observation.js';
import { editsIn, removalOf } from './edits.js';
import { outsideLoss } from './losses.js';
import type { ApiObject, Pod, ReplicaSet, WorkloadObject } from './objects.js';
import { type PodTracker, UNSEEN, total, trackPods } from './pod-tracker.js';
import { type Write, byKey, isWriteOf, openingObjects, workloadKey, writesOf } from './writes.js';

/** One write, and where it leaves the workload. `objects` and `tracker` change with each write. */
export interface WriteStep<W extends WorkloadObject> {
  write: Write;
  /** Null once it is deleted, or if the record never shows it. */
  workload: W | null;
  /** The write as one to the workload itself, if it is. */
  own: Write<W> | null;
  objects: ReadonlyMap<string, ApiObject>;
  tracker: PodTracker;
  /** Available pods by revision and in all. */
  byRevision: ReadonlyMap<string, number>;
  available: number;
  losses: Loss[];
  actions: Action[];
}

/** What differs between the kinds of workload. */
export interface WorkloadAdapter<W extends WorkloadObject> {
  /** The available pods by its status. */
  stated(workload: W): number;
  /**
   * If the controller did it, the loss of `pods` available pods by this write: the removal of a pod, or the cut of a
   * ReplicaSet whose pods are not on record. It is asked about every removal, so `pods` may be 0.
   */
  ownLoss(step: WriteStep<W>, write: Write<Pod> | Write<ReplicaSet>, pods: number): Loss | null;
}

export interface ObjectState {
  objects: ApiObject[];
  from: PodTracker['from'] | undefined;
}

export const noObjects = (): ObjectState => ({ objects: [], from: undefined });

/** The first step shows the state in which the record opens, as a write with the verb `seen`. */
export function applyWrites<W extends WorkloadObject>(
  id: string,
  ordered: readonly Observation[],
  adapter: WorkloadAdapter<W>,
  state: ObjectState,
  onStep: (step: WriteStep<W>) => void,
): void {
  const opening = openingObjects(ordered, state.objects);
  const objects = byKey(opening);
  const key = workloadKey(id);
  const current = (): W | null => (objects.get(key) as W | undefined) ?? null;
  const first = current();
  const trackerOf = (stated: number): PodTracker => trackPods(ordered, opening, stated, state.from);
  const stated = first ? adapter.stated(first) : 0;
  const tracker = trackerOf(stated + (first ? overlooked(trackerOf(stated)) : 0));

  /** Pods that nothing writes to are there throughout. The first status may miss some that the last one counts. */
  function overlooked(trial: PodTracker): number {
    const pods = opening.filter(({ kind }) => kind === 'Pod').length;
    const short = first?.kind === 'StatefulSet' && pods < (first.status.replicas ?? 0);
    if (trial.from === 'status' || !(short || trial.available(0, null).has(UNSEEN))) return 0;
    const final = byKey(opening);
    for (const write of writesOf(ordered, final)) trial.apply(write);
    const workload = final.get(key) as W | undefined;
    return workload ? Math.max(0, adapter.stated(workload) - total(trial.available(0, null))) : 0;
  }

  function stepOf(write: Write): WriteStep<W> {
    const workload = current();
    const minReadySeconds = workload && 'minReadySeconds' in workload.spec ? (workload.spec.minReadySeconds ?? 0) : 0;
    const byRevision =
      tracker.from === 'status' ? new Map<string, number>() : tracker.available(minReadySeconds, write.at);
    const available = tracker.from === 'status' && workload ? adapter.stated(workload) : total(byRevision);
    const own = `${write.after.kind}/${write.after.name}` === key ? (write as Write<W>) : null;
    return { write, workload, own, objects, tracker, byRevision, available, losses: [], actions: [] };
  }

  const start =
    ordered.find(({ fact }) => fact.type === 'request' || (fact.type === 'object' && fact.verb !== 'seen')) ??
    ordered.at(-1);
  let last = 0;
  if (first && start) {
    const shown = ordered.find(({ fact }) => fact.type === 'object' && fact.object.kind === first.kind) ?? start;
    const step = stepOf({
      before: null,
      after: first,
      verb: 'seen',
      basis: 'stored',
      actor: null,
      ref: shown,
      at: isHistory(ordered) ? shown.at : start.at,
    });
    last = step.available;
    onStep(step);
  }
  for (const write of writesOf(ordered, objects)) {
    // What was only listed is in the opening state already.
    if (write.before === write.after && write.verb === 'seen') continue;
    tracker.apply(write);
    const step = stepOf(write);
    const lost = Math.max(0, last - step.available);
    last = step.available;
    if (write.basis !== 'refused') {
      const removed =
        isWriteOf(write, 'Pod') && write.before && (write.verb === 'delete' || write.verb === 'evict') ? write : null;
      const cut = lost && isWriteOf(write, 'ReplicaSet') && write.after.size < (write.before?.size ?? 0) ? write : null;
      const removal = removed ?? cut;
      const loss = removal && adapter.ownLoss(step, removal, lost);
      if (lost) step.losses.push(loss ?? outsideLoss(write, lost, step.available));
      if (removed && !loss && step.workload) step.actions.push(removalOf(removed));
      if (step.own) step.actions.push(...editsIn(step.own));
    }
    onStep(step);
  }
  state.objects = [...objects.values()];
  state.from = tracker.from;
}

/** A plain `kubectl get -w` marks no write as one; its second version of an object does. */
function isHistory(ordered: readonly Observation[]): boolean {
  const seen = ordered.flatMap(({ fact }) =>
    fact.type === 'object' && fact.verb === 'seen' && !fact.timed ? `${fact.object.kind}/${fact.object.name}` : [],
  );
  return (
    new Set(seen).size < seen.length && !ordered.some(({ fact }) => fact.type === 'object' && fact.verb !== 'seen')
  );
}
