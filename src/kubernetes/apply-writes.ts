// Follows a workload through the API's records: what every controller that works from them starts with.
import type { Damage } from '../core/damage.js';
import type { Action } from '../core/events.js';
import type { Loss, SeenBlocker } from '../core/frame.js';
import { type Observation, partsOf } from '../core/observation.js';
import { sameJson } from '../core/same-json.js';
import { type Instant, secondsBetween } from '../core/time.js';
import { blockerContextOf, findBlocker, noteStart } from './blockers.js';
import { type OpenDamage, addUp, lostWrite, trackDamage } from './damage.js';
import { editsIn, isAutoscaler, removalOf } from './edits.js';
import { outsideLoss } from './losses.js';
import { LAG_SECONDS, missingWrites } from './missing.js';
import type { ApiObject, Pod, ReplicaSet, WorkloadObject } from './objects.js';
import { availableAtOpening, openingOf, opensWithListing } from './opening.js';
import { type PodTracker, kindsShown, minReadySecondsOf, total, trackPods } from './pod-tracker.js';
import { steersTraffic } from './routers.js';
import { shortagesOf, unreadyAmong } from './shortages.js';
import { type Write, byKey, isWriteOf, keyOf, workloadKey, writesOf } from './writes.js';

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
  blocker: SeenBlocker | null;
  damage: readonly Damage[];
  /** The last write to some ReplicaSet has no body, so the sizes are not known. */
  lacksSizes: boolean;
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
  damage: OpenDamage;
  /** An autoscaler has been seen to set the replicas. */
  autoscaled: boolean;
}

export const noObjects = (): ObjectState => ({ objects: [], from: undefined, damage: new Map(), autoscaled: false });

const hasAutoscaler = (objects: ReadonlyMap<string, ApiObject>): boolean =>
  [...objects.values()].some(({ kind }) => kind === 'HorizontalPodAutoscaler');

/** The first step shows the state in which the record opens, as a write with the verb `seen`. */
export function applyWrites<W extends WorkloadObject>(
  id: string,
  ordered: readonly Observation[],
  adapter: WorkloadAdapter<W>,
  state: ObjectState,
  onStep: (step: WriteStep<W>) => void,
): void {
  const { objects: opening, index: opensAt } = openingOf(ordered, state.objects);
  const objects = byKey(opening);
  const key = workloadKey(id);
  const { kind: ownKind, name: ownName } = partsOf(id);
  const current = (): W | null => (objects.get(key) as W | undefined) ?? null;
  const first = current();
  const missing = missingWrites(ordered, state.objects);
  const damage = trackDamage(ordered, missing, ownKind, state.damage);
  const incomplete = new Set(
    missing.flatMap(({ kind, lacks }) => (lacks === 'result' && (kind === 'Pod' || kind === 'ReplicaSet') ? kind : [])),
  );
  const shownKinds = kindsShown(ordered, opening);
  const trackerOf = (stated: number): PodTracker => trackPods(shownKinds, opening, stated, state.from, incomplete);
  const firstStated = first ? adapter.stated(first) : 0;
  const trial = first && !state.objects.length && !opensWithListing(ordered) ? trackerOf(0) : null;
  const stated =
    trial && trial.from !== 'status'
      ? availableAtOpening(trial, writesOf(ordered, byKey(opening)), key, adapter)
      : firstStated;
  const outcounted = firstOutcount(trackerOf(stated));
  if (outcounted !== undefined) incomplete.add('Pod');
  const tracker = trackerOf(stated);
  const blockers = blockerContextOf(ordered);
  for (const object of opening) if (object.kind === 'Pod') noteStart(blockers, object);

  /** Where a workload that owns its pods itself first counts more of them than the record has seen turn ready. */
  function firstOutcount(trial: PodTracker): number | undefined {
    if (trial.from !== 'pods' || !/^(StatefulSet|DaemonSet)\//.test(key)) return undefined;
    let ready = total(trial.available(0, null));
    let lastLoss: Instant | null = null;
    for (const write of writesOf(ordered, byKey(opening))) {
      const { before, after, at, basis, index } = write;
      const was = ready;
      trial.apply(write);
      ready = total(trial.available(0, null));
      if (ready < was) lastLoss = at;
      if (keyOf(after) !== key || !before || basis === 'refused') continue;
      const count = adapter.stated(after as W);
      const lags = lastLoss !== null && secondsBetween(lastLoss, at) <= LAG_SECONDS;
      if (count > Math.max(ready, adapter.stated(before as W)) && !lags) return index;
    }
    return undefined;
  }

  function damageAt({ write, own, available }: WriteStep<W>, lacksPods: boolean): readonly Damage[] {
    const { after, ref, at } = write;
    const isNewStatus = own?.basis === 'stored' && !sameJson(own.before?.status, own.after.status);
    const agrees =
      isNewStatus &&
      adapter.stated(own.after) <= available &&
      addUp([...tracker.replicaSets.values()], own.after.status);
    if (agrees && damage.inHole()) tracker.recount();
    const open = damage.at(write, agrees);
    const text = `${after.kind} ${after.name} counts a pod that is not seen to turn ready`;
    return lacksPods ? [...open, lostWrite({ text, ref, at }, [])] : open;
  }

  function stepOf(write: Write): WriteStep<W> {
    const workload = current();
    const waits = workload ? minReadySecondsOf(workload) : 0;
    // A listing has no time of its own, so its status tells whether the ready pods have waited long enough.
    const hasWaited =
      waits > 0 && workload && write.verb === 'seen' && adapter.stated(workload) >= total(tracker.available(0, null));
    const minReadySeconds = hasWaited ? 0 : waits;
    const byRevision =
      tracker.from === 'status' ? new Map<string, number>() : tracker.available(minReadySeconds, write.at);
    const available = tracker.from === 'status' && workload ? adapter.stated(workload) : total(byRevision);
    const own = write.after.kind === ownKind && write.after.name === ownName ? (write as Write<W>) : null;
    const blocker = findBlocker(
      unreadyAmong(objects.values(), tracker.replicaSets),
      shortagesOf(workload, tracker.replicaSets),
      tracker.replicaSets,
      blockers,
    );
    return {
      write,
      workload,
      own,
      objects,
      tracker,
      byRevision,
      available,
      losses: [],
      actions: [],
      damage: [],
      blocker: blocker && write.verb !== 'seen' ? { ...blocker, began: undefined } : blocker,
      lacksSizes: damage.isBlindTo('ReplicaSet'),
    };
  }

  // Only a recording tells when its listing was taken.
  const start =
    ordered.find(
      ({ fact }, i) =>
        i >= opensAt && (fact.type === 'request' || (fact.type === 'object' && (fact.verb !== 'seen' || fact.arrived))),
    ) ?? ordered.at(-1);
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
    // Nothing else bears out where traffic goes, so after a hole that is not on record.
    if (damage.reach(write))
      for (const [name, object] of objects) if (steersTraffic(object) && object !== write.after) objects.delete(name);
    const lacksPods = tracker.apply(write) || (outcounted !== undefined && write.index === outcounted);
    blockers.places.set(keyOf(write.after), { ref: write.ref, at: write.at });
    if (isWriteOf(write, 'Pod')) noteStart(blockers, write.after);
    if (first && (write.index ?? opensAt) < opensAt) continue;
    const step = stepOf(write);
    step.damage = damageAt(step, lacksPods);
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
      state.autoscaled ||= step.own !== null && isAutoscaler(write.actor);
      if (step.own) step.actions.push(...editsIn(step.own, () => state.autoscaled || hasAutoscaler(objects)));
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
