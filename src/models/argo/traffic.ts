// Where traffic goes: the canary's weight, and the revisions that Services may point at.
import type { Plan } from './plan.js';
import { type RolloutState, isPromoted, rolesOf, stableHash } from './state.js';
import { sizesReached } from './steps.js';
import type { Traits } from './traits.js';
import { aimedWeight, recordedWeight, weightAt } from './weights.js';

/** The weight that a routed canary's sync hands to the router. */
export function trafficWeight(plan: Plan, state: RolloutState, traits: Traits): number {
  const { status } = state;
  const { fresh, stable } = rolesOf(state);
  const { replicas, fullWeight, dynamicStableScale } = plan;
  const recorded = recordedWeight(state);
  const shareOf = (pods: number): number => Math.floor((fullWeight * pods) / Math.max(replicas, 1));

  /** Traffic returns to the stable pods as fast as they become available, and never leaves them again. */
  function returning(available: number): number {
    const rest = Math.min(fullWeight - shareOf(available), recorded ?? Infinity);
    return traits.negativeWeight ? rest : Math.max(rest, 0);
  }

  if (isPromoted(status)) {
    const backOnStable =
      traits.sparesReferenced && dynamicStableScale && fresh && recorded && fresh.available < replicas;
    return backOnStable && status.canary?.weights?.stable?.podTemplateHash === fresh.hash
      ? returning(fresh.available)
      : 0;
  }
  if (status.abort) {
    if (!dynamicStableScale) return 0;
    const aim = aimedWeight(plan, state, traits);
    if (aim === 0) return returning(stable?.available ?? 0);
    return (stable?.available ?? 0) >= Math.floor((replicas * (fullWeight - aim)) / fullWeight)
      ? Math.min(aim, recorded ?? aim)
      : (recorded ?? 0);
  }
  if (!fresh?.available) return 0;
  if (status.promoteFull && traits.promoteFullKeepsWeight)
    return dynamicStableScale ? shareOf(fresh.available) : (recorded ?? 0);
  const index = status.currentStepIndex ?? 0;
  if (!sizesReached(plan, state, traits)) return weightAt(plan, index - 1);
  if (index < plan.steps.length) return weightAt(plan, index);
  return traits.lastWeightIsFull ? fullWeight : 0;
}

export function isWeightWithheld(
  { replicas, fullWeight }: Plan,
  { status, replicaSets }: RolloutState,
  weight: number,
  traits: Traits,
): boolean {
  const stable = replicaSets.find(({ hash }) => hash === stableHash(status));
  return (
    traits.weightAwaitsStable &&
    stable !== undefined &&
    stable.available < Math.floor((replicas * (fullWeight - weight)) / fullWeight)
  );
}

/** Any Service or subset may go back to the stable revision, or forward to the template's. No other will do. */
export const selectable = ({ template, status }: RolloutState): string[] => [template, stableHash(status) ?? template];
