// `spec.replicas` is never logged. Conditions and counters bound it, with no help from the resizes that it explains.
import { type Range, UNKNOWN, exactly, intersect } from '../../../core/range.js';
import { conditionOf } from '../../../kubernetes/conditions.js';
import { progressReason } from '../status.js';
import type { SyncStatus } from './statuses.js';
import { says } from './sync.js';

/** A stretch in which the number of replicas does not change. */
export interface ReplicaInterval {
  replicas: Range;
  /** It began with a change of replicas that the log shows. */
  rescaled: boolean;
}

const atLeast = (min: number): Range => ({ min, max: Infinity });
const atMost = (max: number): Range => ({ min: 0, max });

function boundsIn({ sync, read, status, whole }: SyncStatus, blueGreen: boolean): Range[] {
  const bounds: Range[] = [];
  for (const { fact } of (sync.restarting ?? sync.floor) ? sync.lines : []) {
    if (fact.type === 'restarting') bounds.push(exactly(fact.replicas));
    else if (fact.type === 'floor') bounds.push(atLeast(fact.floor));
  }
  const { availableReplicas: available, updatedReplicas: updated, phase, message } = status;
  const availability = conditionOf(status, 'Available');
  // Before 1.0, a paused Rollout's conditions are not kept up.
  const frozen = !phase && (status.pauseConditions?.length ?? says(sync, 'user-paused'));
  if (!whole || frozen || !availability) return bounds;

  const isAvailable = availability.status === 'True';
  const finished = isAvailable && progressReason(status) === 'NewReplicaSetAvailable';
  const count = updated ?? available;
  const justFinished = finished && progressReason(read) !== 'NewReplicaSetAvailable';
  if (count !== undefined && (justFinished || (finished && conditionOf(status, 'Healthy')?.status === 'True')))
    bounds.push(exactly(count));
  const countsActive = !blueGreen || status.blueGreen?.activeSelector === status.currentPodHash;
  if (available !== undefined && isAvailable && countsActive) bounds.push(atMost(available));
  else if (available !== undefined && !blueGreen) bounds.push(atLeast(available + 1));
  if (updated === undefined) return bounds;
  if (message === 'more replicas need to be updated') bounds.push(atLeast(updated + 1));
  else if (phase === 'Healthy' || (phase === 'Progressing' && message !== 'rollout is restarting'))
    bounds.push(atMost(updated));
  return bounds;
}

/** One interval for each reading; those of one stretch share the object. */
export function segmentByReplicas(
  readings: readonly SyncStatus[],
  blueGreen: boolean,
  carried: Range = UNKNOWN,
): ReplicaInterval[] {
  const intervals: ReplicaInterval[] = [];
  const byGeneration = new Map<number, ReplicaInterval>();
  let interval: ReplicaInterval = { replicas: carried, rescaled: false };
  /** The first reading of the latest generation, where a change that made no scaling event must have come. */
  let edited = 0;
  let newest = -1;
  let wasScaling = false;

  for (let i = 0; i < readings.length; i++) {
    const reading = readings[i] as SyncStatus;
    const { sync } = reading;
    const generation = sync.start?.fact.generation ?? null;
    const scaling = says(sync, 'scaling-event');
    const stale = generation === null ? undefined : byGeneration.get(generation);
    if (
      stale &&
      stale !== interval &&
      generation !== null &&
      generation < newest &&
      sync.revision?.fact.revision !== 1
    ) {
      intervals.push(stale);
      continue;
    }
    const isNew =
      generation === null ? sync.patches.some(({ fact }) => fact.status.observedGeneration) : generation !== newest;
    if (isNew) edited = i;
    if (scaling && (isNew || (generation === null && !wasScaling && !sync.error)))
      interval = { replicas: UNKNOWN, rescaled: true };
    if (sync.start) wasScaling = scaling;

    for (const bound of boundsIn(reading, blueGreen)) {
      const both = intersect(interval.replicas, bound);
      if (both) interval.replicas = both;
      else if (edited === 0 ? interval.replicas === carried : intervals[edited - 1] === interval) {
        interval = { replicas: bound, rescaled: true };
        intervals.fill(interval, edited);
      }
    }
    if (generation !== null) byGeneration.set(generation, interval);
    newest = generation ?? newest;
    intervals.push(interval);
  }
  return intervals;
}
