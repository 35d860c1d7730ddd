// How a canary without traffic routing shares its pods between the new and the stable ReplicaSet.
import type { Budgets } from '../../../kubernetes/budgets.js';
import type { Behaviours } from './releases.js';

export interface PodCounts {
  size: number;
  /** As cached, so it may exceed the size. */
  available: number;
}

export interface Sizes {
  new: number;
  stable: number;
}

export interface Share extends Budgets {
  replicas: number;
  weight: number;
}

/** The sizes that come nearest to the weight. */
export function canaryTargets({ replicas, weight, maxSurge }: Share, behaviours: Behaviours): Sizes {
  // The order of operations matters: its rounding error is part of those releases' behaviour.
  if (behaviours.roundsBothUp)
    return { new: Math.ceil(replicas * (weight / 100)), stable: Math.ceil(replicas * (1 - weight / 100)) };
  const exact = (replicas * weight) / 100;
  const up = Math.ceil(exact);
  const down = Math.floor(exact);
  const mayEmpty = weight === 0 || weight === 100 || (replicas === 1 && maxSurge === 0);
  const best = { new: 0, stable: replicas };
  let nearest = Infinity;
  for (let total = replicas; replicas > 0 && total <= replicas + Math.min(maxSurge, 1); total++) {
    const mayRoundUp = mayEmpty || up < total;
    const mayRoundDown = (mayEmpty || down > 0) && (total * (weight / 100)) % 1 !== 0.5;
    const upError = mayRoundUp ? Math.abs((100 * up) / total - weight) : Infinity;
    const downError = mayRoundDown ? Math.abs((100 * down) / total - weight) : Infinity;
    if (Math.min(upError, downError) >= nearest) continue;
    nearest = Math.min(upError, downError);
    best.new = upError <= downError ? up : down;
    best.stable = total - best.new;
  }
  return best;
}

/** Releases that round both targets up allow one pod more when the weight does not divide evenly. */
export const ceilingOf = ({ replicas, weight, maxSurge }: Share, behaviours: Behaviours): number =>
  replicas + maxSurge + Number(behaviours.roundsBothUp && !Number.isInteger(replicas * (weight / 100)));

const serving = ({ size, available }: PodCounts): number => Math.min(size, available);

/** The pods that a cut may count on. Those being drained count in full, as their unready ones go first. */
export function podsCountedOn(
  newRS: PodCounts,
  stable: PodCounts,
  retreating: boolean,
  behaviours: Behaviours,
): number {
  if (behaviours.countsDrainedAsAvailable) return serving(newRS) + serving(stable);
  return retreating && !behaviours.countsStableAtSize ? newRS.size + serving(stable) : serving(newRS) + stable.size;
}

/** The sizes that the controller wants next. `stable` is null when there is no separate stable ReplicaSet. */
export function nextSizes(
  share: Share,
  newRS: PodCounts,
  separate: PodCounts | null,
  oldSize: number,
  behaviours: Behaviours,
): Sizes {
  const stable = separate ?? { size: 0, available: 0 };
  const target = separate ? canaryTargets(share, behaviours) : { new: share.replicas, stable: 0 };
  const ceiling = ceilingOf(share, behaviours);
  const floor = share.replicas - share.maxUnavailable;

  const headroom = Math.max(0, ceiling - newRS.size - stable.size - oldSize);
  const stableGrowth = Math.min(headroom, Math.max(0, target.stable - stable.size));
  const newGrowth = Math.min(headroom - stableGrowth, Math.max(0, target.new - newRS.size));
  const grown = { new: newRS.size + newGrowth, stable: stable.size + stableGrowth };
  if (oldSize > 0 && !behaviours.shrinksBesideOld) return grown;

  const retreating = target.new < newRS.size;
  const budget = podsCountedOn(newRS, stable, retreating, behaviours) - floor;
  if (budget <= 0) return grown;

  if (!behaviours.rebalances) {
    const newCut = Math.min(budget, Math.max(0, newRS.size - target.new));
    const left = behaviours.addsCutToBudget && budget > newCut ? budget + newCut : budget - newCut;
    return { new: grown.new - newCut, stable: grown.stable - Math.min(left, Math.max(0, stable.size - target.stable)) };
  }
  // One ReplicaSet is drained, and the other is relied on meanwhile.
  const drained = retreating ? newRS : stable;
  const relied = retreating ? stable : newRS;
  const from = retreating ? grown.new : grown.stable;
  const to = retreating ? target.new : target.stable;
  const cut = from > to ? Math.max(to, from - budget) : from;
  const needed = Math.min(relied.available, floor - Math.min(cut, drained.available));
  const kept = Math.max(Math.min(retreating ? grown.stable : grown.new, ceiling - cut), needed);
  const rest = Math.min(cut, ceiling - kept);
  return retreating ? { new: rest, stable: kept } : { new: kept, stable: rest };
}
