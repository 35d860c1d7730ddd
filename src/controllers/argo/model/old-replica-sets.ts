// How ReplicaSets that are neither new nor stable are scaled away.
import { sum } from '../../../core/collections.js';
import { type ReplicaSetState, type RolloutState, isPromoted } from './state.js';
import { type SyncContext, hasCome, resize, setScaleDownDeadline } from './sync.js';

export function isSelected(hash: string, { selectors, selectedElsewhere }: RolloutState): boolean {
  return Object.values(selectors).includes(hash) || selectedElsewhere.includes(hash);
}

/** The controller does not look at what the ping and the pong Service select. */
function isReferenced({ hash }: ReplicaSetState, { spec, read: state }: SyncContext): boolean {
  const { currentPodHash, activeSelector, previewSelector, weights } = state.status;
  const named = [currentPodHash, activeSelector, previewSelector, weights?.canary, weights?.stable];
  return named.includes(hash) || (spec.pingPong ? state.selectedElsewhere.includes(hash) : isSelected(hash, state));
}

/** The size of a ReplicaSet that waits for its deadline, so that a rollback is instant. It is the `nth` that waits. */
function delayedSize(sync: SyncContext, replicaSet: ReplicaSetState, nth: number): number {
  const { spec } = sync;
  const { delaysAbortScaleDown, canaryDelayKeepsSize } = spec.behaviours;
  if (nth > spec.delayRevisionLimit) return 0;
  if (replicaSet.scaleDownAt === null) {
    if (!delaysAbortScaleDown) return 0;
    setScaleDownDeadline(sync, replicaSet, spec.scaleDownDelaySeconds);
    return replicaSet.size;
  }
  if (hasCome(sync, replicaSet.scaleDownAt)) return 0;
  const keepsSize = !delaysAbortScaleDown || (canaryDelayKeepsSize && spec.strategy !== 'blue-green');
  return keepsSize ? replicaSet.size : spec.replicas;
}

export function scaleOldInCanary(sync: SyncContext): void {
  const { spec, read, old } = sync;
  const { behaviours } = spec;
  if (!old.length) return;

  // Unavailable pods go first, at no cost.
  const healthy: ReplicaSetState[] = [];
  for (const replicaSet of old.toSorted((a, b) => a.revision - b.revision)) {
    // More available than asked for: the cache is behind, and the sync waits for it.
    if (replicaSet.available > replicaSet.size) return;
    if (replicaSet.available < replicaSet.size) resize(sync, replicaSet, replicaSet.available);
    if (replicaSet.available > 0) healthy.push({ ...replicaSet, size: replicaSet.available });
  }

  const routed = spec.strategy === 'routed-canary' && behaviours.delaysRoutedScaleDown;
  const spares = routed ? behaviours.sparesReferenced : behaviours.sparesReferencedInBasic;
  let budget = sum(read.replicaSets, ({ available }) => available) - (spec.replicas - spec.maxUnavailable);
  let waiting = 0;
  for (const replicaSet of behaviours.newestOldFirst ? healthy.reverse() : healthy) {
    if (budget <= 0) break;
    if (spares && isReferenced(replicaSet, sync)) continue;
    let size = Math.max(0, replicaSet.size - budget);
    if (behaviours.setsOldToBudget && size > 0) size = budget;
    if (routed) {
      const waits = (isPromoted(read.status) || replicaSet.scaleDownAt !== null) && !spec.dynamicStableScale;
      size = waits ? delayedSize(sync, replicaSet, ++waiting) : 0;
    }
    resize(sync, replicaSet, size);
    budget -= replicaSet.size - size;
  }
}

/** `retired` are treated as old too. */
export function scaleOldInBlueGreen(sync: SyncContext, retired: readonly ReplicaSetState[]): void {
  const { spec, read, old } = sync;
  const isKept = (replicaSet: ReplicaSetState): boolean =>
    replicaSet.hash === read.status.activeSelector ||
    (spec.behaviours.sparesReferenced && isReferenced(replicaSet, sync));
  const going = [...retired, ...old].filter((each) => !isKept(each)).sort((a, b) => b.revision - a.revision);
  for (const [i, replicaSet] of going.entries()) resize(sync, replicaSet, delayedSize(sync, replicaSet, i + 1));
}
