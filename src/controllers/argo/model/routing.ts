// The weight that a routed canary hands to its router.
import { isReturningToStable } from './promotion.js';
import { selectSubsets, switchCanaryService } from './services.js';
import { aimedWeight, weightAt } from './sizes.js';
import { isPromoted, meetsThreshold } from './state.js';
import { sizesReached } from './steps.js';
import { type SyncContext, isAborted, stableOrNew } from './sync.js';

/** Returns false if the sync ends here in an error. */
export function reconcileRouter(sync: SyncContext): boolean {
  const { spec, read, next } = sync;
  if (spec.strategy !== 'routed-canary') return true;
  const { behaviours } = spec;
  const { weights, stableRS } = read.status;
  const weight = desiredWeight(sync);
  const canary = isReturningToStable(sync) ? (weights?.canary ?? null) : (sync.newRS?.hash ?? null);

  const isOver = isAborted(sync) && !isPromoted(read.status) && (!spec.dynamicStableScale || weight === 0);
  if (isOver && behaviours.abortReturnsService) switchCanaryService(sync, 'canary', sync.stable);
  next.headerRoute = hasHeaderRoute(sync);
  if (isWithheld(sync, weight)) return true;
  if (spec.subsets && !selectSubsets(sync, canary) && behaviours.subsetWaitEndsSync) return false;

  if (weight !== read.weight) sync.writes.push({ kind: 'traffic', target: 'weight', from: read.weight, to: weight });
  next.weight = weight;
  // Only the router can tell whether a weight has taken effect, so one that stands keeps its answer.
  const verified = weights?.weight !== weight || weights.verified;
  next.status.weights = { weight, canary, stable: stableRS, verified };
  return true;
}

function isWithheld(sync: SyncContext, weight: number): boolean {
  const { replicas, fullWeight, behaviours } = sync.spec;
  const stable = stableOrNew(sync);
  if (!behaviours.weightAwaitsStable || !stable) return false;
  const needed = Math.floor((replicas * (fullWeight - weight)) / (behaviours.stableCheckInPercent ? 100 : fullWeight));
  return stable.available < needed && !meetsThreshold(sync.spec, stable.available, needed);
}

function hasHeaderRoute({ spec, read, newRS }: SyncContext): boolean {
  const { status } = read;
  if (isPromoted(status) || status.abort) return false;
  if (!newRS?.available) return read.headerRoute && spec.behaviours.keepsHeaderRoute;
  if (status.promoteFull) return false;
  const step = spec.steps[status.stepIndex]?.setHeaderRoute;
  return step ? Boolean(step.match?.length) : read.headerRoute;
}

const shareOf = ({ spec }: SyncContext, pods: number): number =>
  Math.floor((spec.fullWeight * pods) / Math.max(spec.replicas, 1));

/** Traffic returns to the stable pods as fast as they become available, and never leaves them again. */
function returningWeight(sync: SyncContext, available: number): number {
  const { spec, read } = sync;
  const rest = Math.min(spec.fullWeight - shareOf(sync, available), read.status.weights?.weight ?? Infinity);
  return spec.behaviours.negativeWeight ? rest : Math.max(rest, 0);
}

function weightInAbort(sync: SyncContext): number {
  const { replicas, fullWeight, dynamicStableScale } = sync.spec;
  if (!dynamicStableScale) return 0;
  const recorded = sync.read.status.weights?.weight;
  const available = sync.stable?.available ?? 0;
  const aim = aimedWeight(sync);
  if (aim === 0) return returningWeight(sync, available);
  const canCarry = available >= Math.floor((replicas * (fullWeight - aim)) / fullWeight);
  return canCarry ? Math.min(aim, recorded ?? aim) : (recorded ?? 0);
}

function desiredWeight(sync: SyncContext): number {
  const { spec, newRS } = sync;
  const { status } = sync.read;
  if (isPromoted(status)) return isReturningToStable(sync) ? returningWeight(sync, newRS?.available ?? 0) : 0;
  if (status.abort) return weightInAbort(sync);
  if (!newRS?.available) return 0;
  if (status.promoteFull && spec.behaviours.promoteFullKeepsWeight)
    return spec.dynamicStableScale ? shareOf(sync, newRS.available) : (status.weights?.weight ?? 0);
  if (!sizesReached(sync)) return weightAt(spec, status.stepIndex - 1);
  if (status.stepIndex < spec.steps.length) return weightAt(spec, status.stepIndex);
  return spec.behaviours.lastWeightIsFull ? spec.fullWeight : 0;
}
