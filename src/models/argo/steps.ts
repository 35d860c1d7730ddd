import { parseDuration, parseTime, plusSeconds, type Instant } from '../../domain/time.js';
import type { RolloutStatus, Step } from '../../domain/rollout.js';
import type { Plan } from './plan.js';
import { wantedSizes } from './resizes.js';
import { type ReplicaSet, type RolloutState, rolesOf } from './state.js';
import type { Traits } from './traits.js';
import { recordedWeight } from './weights.js';

const isFull = (replicaSet: ReplicaSet | undefined, size: number): boolean =>
  replicaSet?.size === size && replicaSet.available === size;

/** The ReplicaSets are what the current step asks for, with their pods available. */
export function sizesReached(plan: Plan, state: RolloutState, traits: Traits): boolean {
  const roles = rolesOf(state);
  const { fresh, stable, old } = roles;
  const routed = plan.strategy === 'routed-canary';
  // These are the next sizes, not the final ones: a basic canary with no headroom is "there" as it stands.
  const target = wantedSizes(plan, state, roles, recordedWeight(state), traits);
  if (plan.progressThreshold ? fresh?.size !== target.new : !isFull(fresh, target.new)) return false;
  if (stable && traits.stepAwaitsStable && !plan.dynamicStableScale && !isFull(stable, target.stable)) return false;
  return (routed && !traits.routedStepAwaitsOld) || old.every(({ available }) => available === 0);
}

/** When a timed pause step is over; null if it is not timed, or has not begun. */
export function pauseEnd({ pause }: Step, status: RolloutStatus): Instant | null {
  const start = parseTime(status.pauseConditions?.find(({ reason }) => reason === 'CanaryPauseStep')?.startTime);
  const seconds = pause?.duration === undefined ? null : parseDuration(pause.duration);
  return start === null || seconds === null ? null : plusSeconds(start, seconds);
}

/** Whether this sync moves on to the next step. `passed`: the step's analysis or experiment has succeeded. */
export function stepCompletes(plan: Plan, state: RolloutState, passed: boolean, traits: Traits): boolean {
  const { status, now } = state;
  const step = plan.steps[status.currentStepIndex ?? 0];
  if (!step || plan.paused || status.abort) return false;
  if (step.pause) {
    const end = pauseEnd(step, status);
    const promoted = status.controllerPause === true && !status.pauseConditions?.length;
    return promoted || (end !== null && now !== null && end <= now);
  }
  if (step.analysis ?? step.experiment) return passed;
  return step.setWeight === undefined && !step.setCanaryScale ? true : sizesReached(plan, state, traits);
}

export function describeStep(step: Step): string {
  if (step.setWeight !== undefined) return `setWeight ${step.setWeight}`;
  if (step.pause?.duration !== undefined) return `pause ${String(step.pause.duration).replace(/^\d+$/, '$&s')}`;
  return Object.keys(step)[0] ?? 'route';
}
