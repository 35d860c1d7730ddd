// Where traffic goes: the canary's weight, and the revisions that Services may point at.
import type { ResolvedSpec } from './spec.js';
import { type RolloutState, isPromoted, rolesOf, stableHash } from './state.js';
import { sizesReached } from './steps.js';
import type { Behaviours } from './releases.js';
import { aimedWeight, recordedWeight, weightAt } from './weights.js';

/** The weight that a routed canary's sync hands to the router. */
export function trafficWeight(resolved: ResolvedSpec, state: RolloutState, behaviours: Behaviours): number {
  const { status } = state;
  const { newRS, stable } = rolesOf(state);
  const { replicas, fullWeight, dynamicStableScale } = resolved;
  const recorded = recordedWeight(state);
  const shareOf = (pods: number): number => Math.floor((fullWeight * pods) / Math.max(replicas, 1));

  /** Traffic returns to the stable pods as fast as they become available, and never leaves them again. */
  function returning(available: number): number {
    const rest = Math.min(fullWeight - shareOf(available), recorded ?? Infinity);
    return behaviours.negativeWeight ? rest : Math.max(rest, 0);
  }

  if (isPromoted(status)) {
    const backOnStable =
      behaviours.sparesReferenced && dynamicStableScale && newRS && recorded && newRS.available < replicas;
    return backOnStable && status.canary?.weights?.stable?.podTemplateHash === newRS.hash
      ? returning(newRS.available)
      : 0;
  }
  if (status.abort) {
    if (!dynamicStableScale) return 0;
    const aim = aimedWeight(resolved, state, behaviours);
    if (aim === 0) return returning(stable?.available ?? 0);
    return (stable?.available ?? 0) >= Math.floor((replicas * (fullWeight - aim)) / fullWeight)
      ? Math.min(aim, recorded ?? aim)
      : (recorded ?? 0);
  }
  if (!newRS?.available) return 0;
  if (status.promoteFull && behaviours.promoteFullKeepsWeight)
    return dynamicStableScale ? shareOf(newRS.available) : (recorded ?? 0);
  const index = status.currentStepIndex ?? 0;
  if (!sizesReached(resolved, state, behaviours)) return weightAt(resolved, index - 1);
  if (index < resolved.steps.length) return weightAt(resolved, index);
  return behaviours.lastWeightIsFull ? fullWeight : 0;
}

export function isWeightWithheld(
  { replicas, fullWeight }: ResolvedSpec,
  { status, replicaSets }: RolloutState,
  weight: number,
  behaviours: Behaviours,
): boolean {
  const stable = replicaSets.find(({ hash }) => hash === stableHash(status));
  return (
    behaviours.weightAwaitsStable &&
    stable !== undefined &&
    stable.available < Math.floor((replicas * (fullWeight - weight)) / fullWeight)
  );
}

/** Any Service or subset may go back to the stable revision, or forward to the template's. No other will do. */
export const selectable = ({ template, status }: RolloutState): string[] => [template, stableHash(status) ?? template];
