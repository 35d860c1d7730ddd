// How ReplicaSets that are neither new nor stable are scaled away.
import { sum } from '../../domain/collections.js';
import type { Plan } from './plan.js';
import { type ReplicaSet, type RolloutState, isDue, isPromoted } from './state.js';
import type { Traits } from './traits.js';

export interface Resize {
  hash: string;
  from: number;
  to: number;
}

export const resize = ({ hash, size }: ReplicaSet, to: number): Resize[] =>
  to === size ? [] : [{ hash, from: size, to }];

function isReferenced({ hash }: ReplicaSet, { status, selected }: RolloutState): boolean {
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
const delayedSize = (plan: Plan, replicaSet: ReplicaSet, state: RolloutState, traits: Traits): number =>
  isDue(replicaSet, state.now) ? 0 : traits.delaysAbortScaleDown ? plan.replicas : replicaSet.size;

export function oldInCanary(plan: Plan, state: RolloutState, old: readonly ReplicaSet[], traits: Traits): Resize[] {
  if (!old.length) return [];
  const writes: Resize[] = [];
  const healthy: ReplicaSet[] = [];
  for (const replicaSet of old.toSorted((a, b) => a.revision - b.revision)) {
    // More available than asked for: the cache is behind, and the sync waits for it.
    if (replicaSet.available > replicaSet.size) return writes;
    writes.push(...resize(replicaSet, replicaSet.available));
    healthy.push({ ...replicaSet, size: replicaSet.available });
  }

  const routed = plan.strategy === 'routed-canary' && traits.delaysRoutedScaleDown;
  const spares = routed ? traits.sparesReferenced : traits.sparesReferencedInBasic;
  let budget = sum(state.replicaSets, ({ available }) => available) - (plan.replicas - plan.maxUnavailable);
  for (const replicaSet of traits.newestOldFirst ? healthy.reverse() : healthy) {
    if (budget <= 0) break;
    if (replicaSet.size === 0 || (spares && isReferenced(replicaSet, state))) continue;
    let size = Math.max(0, replicaSet.size - budget);
    if (traits.setsOldToBudget && size > 0) size = budget;
    if (routed) {
      const delayed = (isPromoted(state.status) || replicaSet.scaleDownAt !== null) && !plan.dynamicStableScale;
      size = delayed ? delayedSize(plan, replicaSet, state, traits) : 0;
    }
    writes.push(...resize(replicaSet, size));
    budget -= replicaSet.size - size;
  }
  return writes;
}

export function oldInBlueGreen(plan: Plan, state: RolloutState, old: readonly ReplicaSet[], traits: Traits): Resize[] {
  const { activeSelector } = state.status.blueGreen ?? {};
  return old
    .filter(
      (replicaSet) =>
        replicaSet.hash !== activeSelector && !(traits.sparesReferenced && isReferenced(replicaSet, state)),
    )
    .flatMap((replicaSet) => {
      const undelayed = replicaSet.scaleDownAt === null && !traits.delaysAbortScaleDown;
      return resize(replicaSet, undelayed ? 0 : delayedSize(plan, replicaSet, state, traits));
    });
}
