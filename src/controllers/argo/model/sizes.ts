// The sizes that each strategy wants of the new and the stable ReplicaSet, before any delay.
import { sum } from '../../../core/collections.js';
import type { CanaryScale } from '../rollout.js';
import { type Sizes, nextSizes } from './basic-canary.js';
import type { ResolvedSpec } from './spec.js';
import { type Status, isPromoted } from './state.js';
import type { SyncContext } from './sync.js';

export const NO_PODS = { size: 0, available: 0 };

/** `routed` is the canary's weight at the router, if it is known. */
export function wantedSizes(sync: SyncContext, routed: number | undefined): Sizes {
  const { spec, read, newRS = NO_PODS, stable = null, old } = sync;
  const { strategy, replicas, maxSurge, maxUnavailable, behaviours } = spec;
  if (strategy === 'blue-green') return { new: previewSize(spec, read.status), stable: replicas };
  if (strategy === 'routed-canary') return routedSizes(sync, routed);
  const share = { replicas, maxSurge, maxUnavailable, weight: aimedWeight(sync) };
  const oldSize = sum(old, ({ size }) => size);
  return nextSizes(share, newRS, stable, oldSize, behaviours);
}

/** The size of a blue-green Rollout's new ReplicaSet. */
export function previewSize({ replicas, previewReplicas, paused, template }: ResolvedSpec, status: Status): number {
  const { activeSelector, promoteFull, currentPodHash, pauses, previewCheckpoint } = status;
  if (previewReplicas === null || !activeSelector || activeSelector === template || promoteFull) return replicas;
  const approved = template === currentPodHash && !paused && !pauses.length && previewCheckpoint;
  return approved ? replicas : previewReplicas;
}

/** The latest `setWeight` at or before a step. */
export function weightAt({ steps }: ResolvedSpec, index: number): number {
  for (let i = Math.min(index, steps.length - 1); i >= 0; i--) {
    const weight = steps[i]?.setWeight;
    if (weight !== undefined) return weight;
  }
  return 0;
}

/** Early releases divide first, and their rounding error is part of their behaviour. */
const podsFor = ({ replicas, fullWeight, behaviours }: ResolvedSpec, weight: number): number =>
  Math.ceil(behaviours.delaysAbortScaleDown ? (replicas * weight) / fullWeight : replicas * (weight / fullWeight));

/** An abort with dynamic scaling goes back down the steps, to the last one that is smaller than the canary is now. */
function abortWeight({ spec, newRS, stable }: SyncContext): number {
  if (!spec.behaviours.abortWalksBack || !spec.dynamicStableScale || !newRS || !stable) return 0;
  const canary = Math.max(spec.replicas - stable.available, newRS.available);
  const smaller = spec.steps.findLast(({ setWeight }) => setWeight !== undefined && podsFor(spec, setWeight) < canary);
  return smaller?.setWeight ?? 0;
}

/** The weight that the sizes follow. */
export function aimedWeight(sync: SyncContext): number {
  const { spec } = sync;
  const { status } = sync.read;
  if (status.promoteFull) return spec.fullWeight;
  if (!spec.behaviours.abortEmptiesPromoted && (isPromoted(status) || status.stableRS === null)) return spec.fullWeight;
  if (status.abort) return abortWeight(sync);
  return status.stepIndex < spec.steps.length ? weightAt(spec, status.stepIndex) : spec.fullWeight;
}

/** The `setCanaryScale` in force, if it overrides the weight. */
function canaryScale({ steps, abortKeeps }: ResolvedSpec, status: Status): CanaryScale | undefined {
  const { stepIndex, promoteFull, stableRS, abort } = status;
  const finished = stepIndex >= steps.length || promoteFull || isPromoted(status) || stableRS === null;
  if (finished || (abort && !abortKeeps)) return undefined;
  const scale = steps.findLast((step, i) => i <= stepIndex && step.setCanaryScale)?.setCanaryScale;
  return scale?.matchTrafficWeight ? undefined : scale;
}

/** With dynamic scaling, a ReplicaSet shrinks only after traffic has left it. */
function routedSizes(sync: SyncContext, routed: number | undefined): Sizes {
  const { spec, read } = sync;
  const sizeFor = (weight: number): number => {
    const pods = podsFor(spec, weight);
    return pods && Math.max(pods, spec.behaviours.capsMinPods ? Math.min(spec.minPods, spec.replicas) : spec.minPods);
  };
  const scale = canaryScale(spec, read.status);
  const weight = scale?.replicas === undefined ? (scale?.weight ?? aimedWeight(sync)) : 0;
  const canary = scale?.replicas ?? sizeFor(weight);
  if (!spec.dynamicStableScale) return { new: canary, stable: spec.replicas };
  return {
    new: read.status.abort ? Math.max(canary, sizeFor(routed ?? 0)) : canary,
    stable: sizeFor(spec.fullWeight - Math.min(weight, routed ?? weight)),
  };
}
