// One sync of the Argo Rollouts controller. The strategies are in canary.ts and blue-green.ts.
import type { Reconciled } from '../../../core/model.js';
import type { Instant } from '../../../core/time.js';
import { advanceBlueGreen, syncBlueGreen } from './blue-green.js';
import { advanceCanary, syncCanary } from './canary.js';
import { checkProgressDeadline } from './progress-deadline.js';
import { createNewReplicaSet, scale } from './scaling.js';
import type { ResolvedSpec } from './spec.js';
import type { ReplicaSetState, RolloutState } from './state.js';
import { type SyncContext, beginSync } from './sync.js';

export function reconcile(spec: ResolvedSpec, state: RolloutState, now: Instant | null): Reconciled<RolloutState> {
  const sync = beginSync(spec, state, now);
  const { behaviours } = spec;
  const scalingEvent = isScalingEvent(spec, state);
  if (behaviours.createsFirst) createNewReplicaSet(sync);

  let writesStatus = true;
  if (scalingEvent && behaviours.scalingEventOnlyScales) writesStatus = syncReplicasOnly(sync);
  else if (spec.strategy === 'blue-green') syncBlueGreen(sync, scalingEvent);
  else writesStatus = syncCanary(sync, scalingEvent);

  if (writesStatus) checkProgressDeadline(sync);
  return { writes: sync.writes, next: sync.next, requeueAt: sync.requeueAt };
}

export const isSizedForOther = ({ size, sizedFor }: ReplicaSetState, { replicas }: ResolvedSpec): boolean =>
  size > 0 && sizedFor !== null && sizedFor !== replicas;

/** `spec.replicas` has changed since a ReplicaSet was last sized. */
export function isScalingEvent(spec: ResolvedSpec, { replicaSets, status }: RolloutState): boolean {
  const counts = ({ hash }: ReplicaSetState): boolean =>
    spec.behaviours.scalingEventSeesOld || hash === spec.template || hash === status.stableRS;
  return replicaSets.some((replicaSet) => isSizedForOther(replicaSet, spec) && counts(replicaSet));
}

/** Returns whether the sync goes on to work out the status. */
function syncReplicasOnly(sync: SyncContext): boolean {
  scale(sync, true);
  if (sync.spec.behaviours.scalingEventKeepsStatus) return false;
  if (sync.spec.strategy === 'blue-green') advanceBlueGreen(sync);
  else advanceCanary(sync);
  return true;
}
