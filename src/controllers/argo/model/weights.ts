// The weight that a canary aims at, and the sizes that follow from it when traffic is routed.
import type { CanaryScale } from '../rollout.js';
import type { Sizes } from './basic-canary.js';
import type { ResolvedSpec } from './spec.js';
import { type RolloutState, isPromoted, rolesOf, stableHash } from './state.js';
import type { Behaviours } from './releases.js';

/** The latest `setWeight` at or before a step. */
export function weightAt({ steps }: ResolvedSpec, index: number): number {
  for (let i = Math.min(index, steps.length - 1); i >= 0; i--) {
    const weight = steps[i]?.setWeight;
    if (weight !== undefined) return weight;
  }
  return 0;
}

const podsFor = ({ replicas, fullWeight }: ResolvedSpec, weight: number, behaviours: Behaviours): number =>
  Math.ceil(behaviours.delaysAbortScaleDown ? (replicas * weight) / fullWeight : replicas * (weight / fullWeight));

/** An abort with dynamic scaling goes back down the steps, to the last one that is smaller than the canary is now. */
function abortWeight(resolved: ResolvedSpec, state: RolloutState, behaviours: Behaviours): number {
  const { newRS, stable } = rolesOf(state);
  if (!behaviours.abortWalksBack || !resolved.dynamicStableScale || !newRS || !stable) return 0;
  const canary = Math.max(resolved.replicas - stable.available, newRS.available);
  return (
    resolved.steps.findLast(
      ({ setWeight }) => setWeight !== undefined && podsFor(resolved, setWeight, behaviours) < canary,
    )?.setWeight ?? 0
  );
}

export function aimedWeight(resolved: ResolvedSpec, state: RolloutState, behaviours: Behaviours): number {
  const { status } = state;
  if (status.promoteFull) return resolved.fullWeight;
  if (!behaviours.abortEmptiesPromoted && (isPromoted(status) || stableHash(status) === undefined))
    return resolved.fullWeight;
  if (status.abort) return abortWeight(resolved, state, behaviours);
  const index = status.currentStepIndex ?? 0;
  return index < resolved.steps.length ? weightAt(resolved, index) : resolved.fullWeight;
}

/** The `setCanaryScale` in force, if it overrides the weight. */
function canaryScale({ steps, abortKeeps }: ResolvedSpec, { status }: RolloutState): CanaryScale | undefined {
  const index = status.currentStepIndex ?? 0;
  const finished =
    index >= steps.length || status.promoteFull || isPromoted(status) || stableHash(status) === undefined;
  if (finished || (status.abort && !abortKeeps)) return undefined;
  const scale = steps.findLast((step, i) => i <= index && step.setCanaryScale)?.setCanaryScale;
  return scale?.matchTrafficWeight ? undefined : scale;
}

/** `routed` is the canary's weight at the router: the stable ReplicaSet shrinks only after traffic has left it. */
export function routedSizes(
  resolved: ResolvedSpec,
  state: RolloutState,
  routed: number | undefined,
  behaviours: Behaviours,
): Sizes {
  const sizeFor = (weight: number): number => {
    const pods = podsFor(resolved, weight, behaviours);
    return pods && Math.max(pods, resolved.minPods);
  };
  const scale = canaryScale(resolved, state);
  const weight = scale?.replicas === undefined ? (scale?.weight ?? aimedWeight(resolved, state, behaviours)) : 0;
  const canary = scale?.replicas ?? sizeFor(weight);
  if (!resolved.dynamicStableScale) return { new: canary, stable: resolved.replicas };
  return {
    new: state.status.abort ? Math.max(canary, sizeFor(routed ?? 0)) : canary,
    stable: sizeFor(resolved.fullWeight - Math.min(weight, routed ?? weight)),
  };
}

export const recordedWeight = ({ status }: Pick<RolloutState, 'status'>): number | undefined =>
  status.canary?.weights ? (status.canary.weights.canary?.weight ?? 0) : undefined;
