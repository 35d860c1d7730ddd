// The model's arithmetic in words, for someone who doubts a decision.
import { sum } from '../../core/collections.js';
import type { Decision } from '../../core/frame.js';
import type { SyncInput } from './compare.js';
import { canaryTargets, ceilingOf, podsCountedOn } from './model/basic-canary.js';
import { NO_PODS, aimedWeight } from './model/sizes.js';
import { BLUE_GREEN_PAUSE, PAUSE_STEP, isPromoted, replicaSetNamed } from './model/state.js';
import { isGate, sizesReached } from './model/steps.js';
import { type SyncContext, beginSync } from './model/sync.js';
import type { Step } from './rollout.js';

function ofOld({ spec, read }: SyncContext, { target }: Decision): string {
  const { size = 0, available = 0, scaleDownAt = null } = replicaSetNamed(read, target) ?? {};
  if (scaleDownAt !== null)
    return 'an old ReplicaSet is held at full size until its scale-down deadline, and then goes to 0';
  if (spec.strategy !== 'blue-green' && available < size)
    return `${size - available} of its pods are not available, and go at no cost`;
  if (spec.strategy !== 'canary') return 'nothing refers to this old ReplicaSet any more';
  const total = sum(read.replicaSets, (each) => each.available);
  const floor = spec.replicas - spec.maxUnavailable;
  return `${total} available − floor ${floor} leaves ${total - floor} to take from old ReplicaSets`;
}

function ofBasic(sync: SyncContext, { from, to }: Decision): string {
  const { spec, newRS = NO_PODS, stable, old } = sync;
  const { replicas, maxSurge, maxUnavailable, behaviours } = spec;
  const share = { replicas, maxSurge, maxUnavailable, weight: aimedWeight(sync) };
  const target = stable ? canaryTargets(share, behaviours) : { new: replicas, stable: 0 };
  const aim = stable
    ? `weight ${share.weight} of ${replicas} wants ${target.new} new + ${target.stable} stable`
    : `it wants all ${replicas}`;
  if (Number(to) > Number(from ?? 0)) {
    const ceiling = ceilingOf(share, behaviours);
    const total = newRS.size + (stable?.size ?? 0) + sum(old, ({ size }) => size);
    return `${aim}; ceiling ${ceiling} − ${total} asked for leaves room for ${ceiling - total}`;
  }
  const floor = replicas - maxUnavailable;
  const counted = podsCountedOn(newRS, stable ?? NO_PODS, target.new < newRS.size, behaviours);
  const unready = counted - Math.min(newRS.size, newRS.available) - Math.min(stable?.size ?? 0, stable?.available ?? 0);
  const doubt = unready > 0 ? ` (${unready} of them not available)` : '';
  return `${aim}; it counts on ${counted} pods${doubt} − floor ${floor}, so ${counted - floor} may go`;
}

function ofResize(sync: SyncContext, decision: Decision): string {
  const { spec } = sync;
  const { status } = sync.read;
  const { target, to } = decision;
  const { replicas, template } = spec;
  if (target !== template && target !== status.stableRS) return ofOld(sync, decision);
  if (spec.strategy === 'canary') return ofBasic(sync, decision);
  if (target === template && status.abort && to === 0)
    return spec.abortDelaySeconds === null
      ? 'it is aborted, so the weight is 0'
      : 'it is aborted, and the abort delay is over';
  if (spec.strategy === 'blue-green')
    return to === replicas
      ? `blue-green runs it at all ${replicas} replicas`
      : `the preview has ${to} until it is promoted`;
  const weight = aimedWeight(sync);
  if (target === template)
    return Math.ceil((replicas * weight) / spec.fullWeight) === to
      ? `weight ${weight} of ${replicas}, rounded up`
      : 'setCanaryScale, minPodsPerReplicaSet or the traffic that it still has overrides the weight';
  return spec.dynamicStableScale
    ? `it carries what the canary’s weight (aim ${weight}, routed ${status.weights?.weight ?? 0}) leaves of ${replicas}`
    : `stable stays at all ${replicas} replicas`;
}

function ofWeight(sync: SyncContext): string {
  const { status } = sync.read;
  if (isPromoted(status)) return 'it is fully promoted, so the stable Service takes the traffic';
  if (status.abort)
    return sync.spec.dynamicStableScale
      ? 'it is aborted: traffic returns as stable pods become available'
      : 'it is aborted';
  if (!sync.newRS?.available) return 'the canary has no available pod';
  return sizesReached(sync)
    ? 'the pods for this step are available'
    : 'the pods for this step are not there yet, so the last weight holds';
}

function ofStep({ spec, read }: SyncContext): string {
  const step = spec.steps[read.status.stepIndex] ?? {};
  if (step.pause) return `${describeStep(step)}: its time is up, or it was promoted`;
  return `${describeStep(step)}: ${isGate(step) ? 'it succeeded' : 'the sizes are reached, with their pods available'}`;
}

function ofStatus({ read: { status } }: SyncContext, { target, to }: Decision): string {
  if (target === 'abort') return 'an analysis failed';
  if (target === 'promotion')
    return status.stableRS === null ? 'there is no stable revision yet' : 'no step remains, and its pods are available';
  if (to === PAUSE_STEP) return `step ${status.stepIndex + 1} is a pause`;
  return to === BLUE_GREEN_PAUSE
    ? 'the preview is ready, and promotion is not immediate'
    : 'an analysis was inconclusive';
}

export function explainDecision(decision: Decision, { spec, state, now }: SyncInput): string {
  const sync = beginSync(spec, state, now);
  if (decision.kind === 'resize') return ofResize(sync, decision);
  if (decision.kind === 'step') return ofStep(sync);
  if (decision.kind === 'status') return ofStatus(sync, decision);
  if (decision.target === 'weight') return ofWeight(sync);
  return `${decision.to} is the ${decision.to === state.status.stableRS ? 'stable' : 'new'} revision`;
}

export function describeStep(step: Step): string {
  if (step.setWeight !== undefined) return `setWeight ${step.setWeight}`;
  if (step.pause?.duration !== undefined) return `pause ${String(step.pause.duration).replace(/^\d+$/, '$&s')}`;
  return Object.keys(step)[0] ?? 'route';
}
