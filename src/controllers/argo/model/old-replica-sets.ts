// How ReplicaSets that are neither new nor stable are scaled away.
import { sum } from '../../../core/collections.js';
import type { ResolvedSpec } from './spec.js';
import { type ReplicaSetState, type RolloutState, isDue, isPromoted } from './state.js';
import type { Behaviours } from './releases.js';

export interface ReplicaSetResize {
  hash: string;
  from: number;
  to: number;
}

export const resize = ({ hash, size }: ReplicaSetState, to: number): ReplicaSetResize[] =>
  to === size ? [] : [{ hash, from: size, to }];

function isReferenced({ hash }: ReplicaSetState, { status, selected }: RolloutState): boolean {
  const { canary, blueGreen, currentPodHash } = status;
  const named = [
    currentPodHash,
    blueGreen?.activeSelector,
    blueGreen?.previewSelector,
    canary?.weights?.canary?.podTemplateHash,
    canary?.weights?.stable?.podTemplateHash,
  ];
  return selected.includes(hash) || named.includes(hash);
}

/** While it waits for its deadline a ReplicaSet is held at full size, so that a rollback is instant. */
const delayedSize = (
  resolved: ResolvedSpec,
  replicaSet: ReplicaSetState,
  state: RolloutState,
  behaviours: Behaviours,
): number => (isDue(replicaSet, state.now) ? 0 : behaviours.delaysAbortScaleDown ? resolved.replicas : replicaSet.size);

export function oldInCanary(
  resolved: ResolvedSpec,
  state: RolloutState,
  old: readonly ReplicaSetState[],
  behaviours: Behaviours,
): ReplicaSetResize[] {
  if (!old.length) return [];
  const writes: ReplicaSetResize[] = [];
  const healthy: ReplicaSetState[] = [];
  for (const replicaSet of old.toSorted((a, b) => a.revision - b.revision)) {
    // More available than asked for: the cache is behind, and the sync waits for it.
    if (replicaSet.available > replicaSet.size) return writes;
    writes.push(...resize(replicaSet, replicaSet.available));
    healthy.push({ ...replicaSet, size: replicaSet.available });
  }

  const routed = resolved.strategy === 'routed-canary' && behaviours.delaysRoutedScaleDown;
  const spares = routed ? behaviours.sparesReferenced : behaviours.sparesReferencedInBasic;
  let budget = sum(state.replicaSets, ({ available }) => available) - (resolved.replicas - resolved.maxUnavailable);
  for (const replicaSet of behaviours.newestOldFirst ? healthy.reverse() : healthy) {
    if (budget <= 0) break;
    if (replicaSet.size === 0 || (spares && isReferenced(replicaSet, state))) continue;
    let size = Math.max(0, replicaSet.size - budget);
    if (behaviours.setsOldToBudget && size > 0) size = budget;
    if (routed) {
      const delayed = (isPromoted(state.status) || replicaSet.scaleDownAt !== null) && !resolved.dynamicStableScale;
      size = delayed ? delayedSize(resolved, replicaSet, state, behaviours) : 0;
    }
    writes.push(...resize(replicaSet, size));
    budget -= replicaSet.size - size;
  }
  return writes;
}

export function oldInBlueGreen(
  resolved: ResolvedSpec,
  state: RolloutState,
  old: readonly ReplicaSetState[],
  behaviours: Behaviours,
): ReplicaSetResize[] {
  const { activeSelector } = state.status.blueGreen ?? {};
  return old
    .filter(
      (replicaSet) =>
        replicaSet.hash !== activeSelector && !(behaviours.sparesReferenced && isReferenced(replicaSet, state)),
    )
    .flatMap((replicaSet) => {
      const undelayed = replicaSet.scaleDownAt === null && !behaviours.delaysAbortScaleDown;
      return resize(replicaSet, undelayed ? 0 : delayedSize(resolved, replicaSet, state, behaviours));
    });
}
