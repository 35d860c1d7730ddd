// The model's arithmetic in words, for someone who doubts a decision.
import { sum } from '../../../core/collections.js';
import type { Decision } from '../../../core/frame.js';
import { canaryTargets, ceilingOf, podsCountedOn } from './basic-canary.js';
import type { ResolvedSpec } from './spec.js';
import { type RolloutState, isPromoted, rolesOf, stableHash } from './state.js';
import { describeStep, sizesReached } from './steps.js';
import type { Behaviours } from './releases.js';
import { aimedWeight, recordedWeight } from './weights.js';

const NO_PODS = { size: 0, available: 0 };

function ofOld(resolved: ResolvedSpec, { replicaSets }: RolloutState, { target }: Decision): string {
  const { size = 0, available = 0, scaleDownAt = null } = replicaSets.find(({ hash }) => hash === target) ?? {};
  if (scaleDownAt !== null)
    return 'an old ReplicaSet is held at full size until its scale-down deadline, and then goes to 0';
  if (resolved.strategy !== 'blue-green' && available < size)
    return `${size - available} of its pods are not available, and go at no cost`;
  if (resolved.strategy !== 'canary') return 'nothing refers to this old ReplicaSet any more';
  const [total, floor] = [sum(replicaSets, (each) => each.available), resolved.replicas - resolved.maxUnavailable];
  return `${total} available − floor ${floor} leaves ${total - floor} to take from old ReplicaSets`;
}

function ofBasic(resolved: ResolvedSpec, state: RolloutState, { from, to }: Decision, behaviours: Behaviours): string {
  const { newRS = NO_PODS, stable, old } = rolesOf(state);
  const share = { ...resolved, weight: aimedWeight(resolved, state, behaviours) };
  const target = stable ? canaryTargets(share, behaviours) : { new: resolved.replicas, stable: 0 };
  const aim = stable
    ? `weight ${share.weight} of ${resolved.replicas} wants ${target.new} new + ${target.stable} stable`
    : `it wants all ${resolved.replicas}`;
  if (Number(to) > Number(from ?? 0)) {
    const [ceiling, total] = [
      ceilingOf(share, behaviours),
      newRS.size + (stable?.size ?? 0) + sum(old, ({ size }) => size),
    ];
    return `${aim}; ceiling ${ceiling} − ${total} asked for leaves room for ${ceiling - total}`;
  }
  const floor = resolved.replicas - resolved.maxUnavailable;
  const counted = podsCountedOn(newRS, stable ?? NO_PODS, target.new < newRS.size, behaviours);
  const unready = counted - Math.min(newRS.size, newRS.available) - Math.min(stable?.size ?? 0, stable?.available ?? 0);
  return `${aim}; it counts on ${counted} pods${unready > 0 ? ` (${unready} of them not available)` : ''} − floor ${floor}, so ${counted - floor} may go`;
}

function ofResize(resolved: ResolvedSpec, state: RolloutState, decision: Decision, behaviours: Behaviours): string {
  const { template, status } = state;
  const { target, to } = decision;
  const { replicas, dynamicStableScale } = resolved;
  if (target !== template && target !== stableHash(status)) return ofOld(resolved, state, decision);
  if (resolved.strategy === 'canary') return ofBasic(resolved, state, decision, behaviours);
  if (target === template && status.abort && to === 0)
    return resolved.abortDelay ? 'it is aborted, and the abort delay is over' : 'it is aborted, so the weight is 0';
  if (resolved.strategy === 'blue-green')
    return to === replicas
      ? `blue-green runs it at all ${replicas} replicas`
      : `the preview has ${to} until it is promoted`;
  const weight = aimedWeight(resolved, state, behaviours);
  if (target === template)
    return Math.ceil((replicas * weight) / resolved.fullWeight) === to
      ? `weight ${weight} of ${replicas}, rounded up`
      : 'setCanaryScale, minPodsPerReplicaSet or the traffic that it still has overrides the weight';
  return dynamicStableScale
    ? `it carries what the canary’s weight (aim ${weight}, routed ${recordedWeight(state) ?? 0}) leaves of ${replicas}`
    : `stable stays at all ${replicas} replicas`;
}

function ofWeight(resolved: ResolvedSpec, state: RolloutState, behaviours: Behaviours): string {
  const { status } = state;
  if (isPromoted(status)) return 'it is fully promoted, so the stable Service takes the traffic';
  if (status.abort)
    return resolved.dynamicStableScale
      ? 'it is aborted: traffic returns as stable pods become available'
      : 'it is aborted';
  if (!rolesOf(state).newRS?.available) return 'the canary has no available pod';
  return sizesReached(resolved, state, behaviours)
    ? 'the pods for this step are available'
    : 'the pods for this step are not there yet, so the last weight holds';
}

export function reasonFor(
  decision: Decision,
  resolved: ResolvedSpec,
  state: RolloutState,
  behaviours: Behaviours,
): string {
  if (decision.kind === 'resize') return ofResize(resolved, state, decision, behaviours);
  if (decision.target === 'weight') return ofWeight(resolved, state, behaviours);
  if (decision.kind === 'traffic')
    return `${decision.to} is the ${decision.to === stableHash(state.status) ? 'stable' : 'new'} revision`;
  const step = resolved.steps[state.status.currentStepIndex ?? 0] ?? {};
  return `${describeStep(step)}: ${step.pause ? 'its time is up, or it was promoted' : (step.analysis ?? step.experiment) ? 'it succeeded' : 'the sizes are reached, with their pods available'}`;
}
