// The resizes of one sync: stable first, then new, then old.
import { scaleOldInBlueGreen, scaleOldInCanary } from './old-replica-sets.js';
import { latestRevision } from './promotion.js';
import { wantedSizes } from './sizes.js';
import { INCONCLUSIVE, type ReplicaSetState, isPromoted, pauseFor } from './state.js';
import {
  type SyncContext,
  hasCome,
  isAborted,
  removeScaleDownDeadline,
  resize,
  setScaleDownDeadline,
  stableOrNew,
} from './sync.js';

export function createNewReplicaSet(sync: SyncContext): void {
  const { spec, read, next } = sync;
  if (sync.newRS) return;
  const size = spec.behaviours.createsAtSize ? wantedSizes(sync, read.status.weights?.weight).new : 0;
  const revision = latestRevision(read) + 1;
  const hash = spec.template;
  sync.newRS = { hash, revision, size, available: 0, outdated: 0, sizedFor: spec.replicas, scaleDownAt: null };
  next.replicaSets = [...next.replicaSets, sync.newRS];
  if (size) sync.writes.push({ kind: 'resize', target: hash, from: 0, to: size });
}

/** A user's pause or an inconclusive analysis holds the update, even an aborted one. */
export const isHalted = ({ spec, read }: SyncContext): boolean =>
  spec.paused || pauseFor(read.status, INCONCLUSIVE) !== undefined;

/** Returns whether a size changed. A canary stops at the first of the three that does; blue-green does them all. */
export function scale(sync: SyncContext, scalingEvent: boolean): boolean {
  const { spec, read, stable } = sync;
  const { behaviours } = spec;
  const blueGreen = spec.strategy === 'blue-green';
  if (!blueGreen && isHalted(sync) && (behaviours.scalingEventOnlyScales || !scalingEvent)) return false;

  const writes = sync.writes.length;
  const forgotten = blueGreen && behaviours.holdsActiveOnly && read.status.activeSelector === spec.template;
  if (!delaysAbort(sync) || isPromoted(read.status)) removeScaleDownDeadline(sync, sync.newRS);
  if (!forgotten) removeScaleDownDeadline(sync, stable);

  const wanted = wantedSizes(sync, read.status.weights?.weight);
  if (stable && !forgotten && resize(sync, stable, wanted.stable) && !blueGreen) return true;
  // The new ReplicaSet follows the weight as this sync leaves it.
  const wantedNew = spec.dynamicStableScale ? wantedSizes(sync, sync.next.status.weights?.weight).new : wanted.new;
  if (sync.newRS && scaleNew(sync, sync.newRS, wantedNew) && !blueGreen) return true;

  if (blueGreen) scaleOldInBlueGreen(sync, stable && forgotten && behaviours.retiresStable ? [stable] : []);
  else scaleOldInCanary(sync);
  return sync.writes.some(({ kind }, i) => i >= writes && kind === 'resize');
}

const delaysAbort = (sync: SyncContext): boolean => isAborted(sync) && sync.spec.abortDelaySeconds !== null;

/** An aborted revision keeps its pods until the stable one is full, and then for the delay. */
function scaleNew(sync: SyncContext, newRS: ReplicaSetState, wanted: number): boolean {
  const { spec, read } = sync;
  if (!delaysAbort(sync)) return resize(sync, newRS, wanted);
  if (newRS.scaleDownAt === null && stableOrNew(sync)?.available === spec.replicas)
    setScaleDownDeadline(sync, newRS, spec.abortDelaySeconds ?? 0);
  if (isPromoted(read.status)) return resize(sync, newRS, wanted);
  return hasCome(sync, newRS.scaleDownAt) && resize(sync, newRS, 0);
}
