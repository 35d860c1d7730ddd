// The model's arithmetic in words, for someone who doubts a decision.
import { sum } from '../../domain/collections.js';
import type { Decision } from '../../domain/frame.js';
import { canaryTargets, ceilingOf, podsCountedOn } from './basic-canary.js';
import type { Plan } from './plan.js';
import { type RolloutState, isPromoted, rolesOf, stableHash } from './state.js';
import { describeStep, sizesReached } from './steps.js';
import type { Traits } from './traits.js';
import { aimedWeight, recordedWeight } from './weights.js';

const NO_PODS = { size: 0, available: 0 };

function ofOld(plan: Plan, { replicaSets }: RolloutState, { target }: Decision): string {
  const { size = 0, available = 0, scaleDownAt = null } = replicaSets.find(({ hash }) => hash === target) ?? {};
  if (scaleDownAt !== null)
    return 'an old ReplicaSet is held at full size until its scale-down deadline, and then goes to 0';
  if (plan.strategy !== 'blue-green' && available < size)
    return `${size - available} of its pods are not available, and go at no cost`;
  if (plan.strategy !== 'canary') return 'nothing refers to this old ReplicaSet any more';
  const [total, floor] = [sum(replicaSets, (each) => each.available), plan.replicas - plan.maxUnavailable];
  return `${total} available − floor ${floor} leaves ${total - floor} to take from old ReplicaSets`;
}

function ofBasic(plan: Plan, state: RolloutState, { from, to }: Decision, traits: Traits): string {
  const { fresh = NO_PODS, stable, old } = rolesOf(state);
  const share = { ...plan, weight: aimedWeight(plan, state, traits) };
  const target = stable ? canaryTargets(share, traits) : { new: plan.replicas, stable: 0 };
  const aim = stable
    ? `weight ${share.weight} of ${plan.replicas} wants ${target.new} new + ${target.stable} stable`
    : `it wants all ${plan.replicas}`;
  if (Number(to) > Number(from ?? 0)) {
    const [ceiling, total] = [
      ceilingOf(share, traits),
      fresh.size + (stable?.size ?? 0) + sum(old, ({ size }) => size),
    ];
    return `${aim}; ceiling ${ceiling} − ${total} asked for leaves room for ${ceiling - total}`;
  }
  const floor = plan.replicas - plan.maxUnavailable;
  const counted = podsCountedOn(fresh, stable ?? NO_PODS, target.new < fresh.size, traits);
  const unready = counted - Math.min(fresh.size, fresh.available) - Math.min(stable?.size ?? 0, stable?.available ?? 0);
  return `${aim}; it counts on ${counted} pods${unready > 0 ? ` (${unready} of them not available)` : ''} − floor ${floor}, so ${counted - floor} may go`;
}

function ofResize(plan: Plan, state: RolloutState, decision: Decision, traits: Traits): string {
  const { template, status } = state;
  const { target, to } = decision;
  const { replicas, dynamicStableScale } = plan;
  if (target !== template && target !== stableHash(status)) return ofOld(plan, state, decision);
  if (plan.strategy === 'canary') return ofBasic(plan, state, decision, traits);
  if (target === template && status.abort && to === 0)
    return plan.abortDelay ? 'it is aborted, and the abort delay is over' : 'it is aborted, so the weight is 0';
  if (plan.strategy === 'blue-green')
    return to === replicas
      ? `blue-green runs it at all ${replicas} replicas`
      : `the preview has ${to} until it is promoted`;
  const weight = aimedWeight(plan, state, traits);
  if (target === template)
    return Math.ceil((replicas * weight) / plan.fullWeight) === to
      ? `weight ${weight} of ${replicas}, rounded up`
      : 'setCanaryScale, minPodsPerReplicaSet or the traffic that it still has overrides the weight';
  return dynamicStableScale
    ? `it carries what the canary’s weight (aim ${weight}, routed ${recordedWeight(state) ?? 0}) leaves of ${replicas}`
    : `stable stays at all ${replicas} replicas`;
}

function ofWeight(plan: Plan, state: RolloutState, traits: Traits): string {
  const { status } = state;
  if (isPromoted(status)) return 'it is fully promoted, so the stable Service takes the traffic';
  if (status.abort)
    return plan.dynamicStableScale ? 'it is aborted: traffic returns as stable pods become available' : 'it is aborted';
  if (!rolesOf(state).fresh?.available) return 'the canary has no available pod';
  return sizesReached(plan, state, traits)
    ? 'the pods for this step are available'
    : 'the pods for this step are not there yet, so the last weight holds';
}

export function reasonFor(decision: Decision, plan: Plan, state: RolloutState, traits: Traits): string {
  if (decision.kind === 'resize') return ofResize(plan, state, decision, traits);
  if (decision.target === 'weight') return ofWeight(plan, state, traits);
  if (decision.kind === 'traffic')
    return `${decision.to} is the ${decision.to === stableHash(state.status) ? 'stable' : 'new'} revision`;
  const step = plan.steps[state.status.currentStepIndex ?? 0] ?? {};
  return `${describeStep(step)}: ${step.pause ? 'its time is up, or it was promoted' : (step.analysis ?? step.experiment) ? 'it succeeded' : 'the sizes are reached, with their pods available'}`;
}
