// The weight that a canary aims at, and the sizes that follow from it when traffic is routed.
import type { CanaryScale } from '../../domain/rollout.js';
import type { Sizes } from './basic-canary.js';
import type { Plan } from './plan.js';
import { type RolloutState, isPromoted, rolesOf, stableHash } from './state.js';
import type { Traits } from './traits.js';

/** The latest `setWeight` at or before a step. */
export function weightAt({ steps }: Plan, index: number): number {
  for (let i = Math.min(index, steps.length - 1); i >= 0; i--) {
    const weight = steps[i]?.setWeight;
    if (weight !== undefined) return weight;
  }
  return 0;
}

const podsFor = ({ replicas, fullWeight }: Plan, weight: number, traits: Traits): number =>
  Math.ceil(traits.delaysAbortScaleDown ? (replicas * weight) / fullWeight : replicas * (weight / fullWeight));

/** An abort with dynamic scaling goes back down the steps, to the last one that is smaller than the canary is now. */
function abortWeight(plan: Plan, state: RolloutState, traits: Traits): number {
  const { fresh, stable } = rolesOf(state);
  if (!traits.abortWalksBack || !plan.dynamicStableScale || !fresh || !stable) return 0;
  const canary = Math.max(plan.replicas - stable.available, fresh.available);
  return (
    plan.steps.findLast(({ setWeight }) => setWeight !== undefined && podsFor(plan, setWeight, traits) < canary)
      ?.setWeight ?? 0
  );
}

export function aimedWeight(plan: Plan, state: RolloutState, traits: Traits): number {
  const { status } = state;
  if (status.promoteFull) return plan.fullWeight;
  if (!traits.abortEmptiesPromoted && (isPromoted(status) || stableHash(status) === undefined)) return plan.fullWeight;
  if (status.abort) return abortWeight(plan, state, traits);
  const index = status.currentStepIndex ?? 0;
  return index < plan.steps.length ? weightAt(plan, index) : plan.fullWeight;
}

/** The `setCanaryScale` in force, if it overrides the weight. */
function canaryScale({ steps, abortKeeps }: Plan, { status }: RolloutState): CanaryScale | undefined {
  const index = status.currentStepIndex ?? 0;
  const finished =
    index >= steps.length || status.promoteFull || isPromoted(status) || stableHash(status) === undefined;
  if (finished || (status.abort && !abortKeeps)) return undefined;
  const scale = steps.findLast((step, i) => i <= index && step.setCanaryScale)?.setCanaryScale;
  return scale?.matchTrafficWeight ? undefined : scale;
}

/** `routed` is the canary's weight at the router: the stable ReplicaSet shrinks only after traffic has left it. */
export function routedSizes(plan: Plan, state: RolloutState, routed: number | undefined, traits: Traits): Sizes {
  const sizeFor = (weight: number): number => {
    const pods = podsFor(plan, weight, traits);
    return pods && Math.max(pods, plan.minPods);
  };
  const scale = canaryScale(plan, state);
  const weight = scale?.replicas === undefined ? (scale?.weight ?? aimedWeight(plan, state, traits)) : 0;
  const canary = scale?.replicas ?? sizeFor(weight);
  if (!plan.dynamicStableScale) return { new: canary, stable: plan.replicas };
  return {
    new: state.status.abort ? Math.max(canary, sizeFor(routed ?? 0)) : canary,
    stable: sizeFor(plan.fullWeight - Math.min(weight, routed ?? weight)),
  };
}

export const recordedWeight = ({ status }: Pick<RolloutState, 'status'>): number | undefined =>
  status.canary?.weights ? (status.canary.weights.canary?.weight ?? 0) : undefined;
