import { parseDuration, parseTime, plusSeconds, type Instant } from '../../../core/time.js';
import type { RolloutStatus, Step } from '../rollout.js';
import type { ResolvedSpec } from './spec.js';
import { wantedSizes } from './resizes.js';
import { type ReplicaSetState, type RolloutState, rolesOf } from './state.js';
import type { Behaviours } from './releases.js';
import { recordedWeight } from './weights.js';

const isFull = (replicaSet: ReplicaSetState | undefined, size: number): boolean =>
  replicaSet?.size === size && replicaSet.available === size;

/** The ReplicaSets are what the current step asks for, with their pods available. */
export function sizesReached(resolved: ResolvedSpec, state: RolloutState, behaviours: Behaviours): boolean {
  const roles = rolesOf(state);
  const { newRS, stable, old } = roles;
  const routed = resolved.strategy === 'routed-canary';
  // These are the next sizes, not the final ones: a basic canary with no headroom is "there" as it stands.
  const target = wantedSizes(resolved, state, roles, recordedWeight(state), behaviours);
  if (resolved.progressThreshold ? newRS?.size !== target.new : !isFull(newRS, target.new)) return false;
  if (stable && behaviours.stepAwaitsStable && !resolved.dynamicStableScale && !isFull(stable, target.stable))
    return false;
  return (routed && !behaviours.routedStepAwaitsOld) || old.every(({ available }) => available === 0);
}

/** When a timed pause step is over; null if it is not timed, or has not begun. */
export function pauseEnd({ pause }: Step, status: RolloutStatus): Instant | null {
  const start = parseTime(status.pauseConditions?.find(({ reason }) => reason === 'CanaryPauseStep')?.startTime);
  const seconds = pause?.duration === undefined ? null : parseDuration(pause.duration);
  return start === null || seconds === null ? null : plusSeconds(start, seconds);
}

/** Whether this sync moves on to the next step. `passed`: the step's analysis or experiment has succeeded. */
export function stepCompletes(
  resolved: ResolvedSpec,
  state: RolloutState,
  passed: boolean,
  behaviours: Behaviours,
): boolean {
  const { status, now } = state;
  const step = resolved.steps[status.currentStepIndex ?? 0];
  if (!step || resolved.paused || status.abort) return false;
  if (step.pause) {
    const end = pauseEnd(step, status);
    const promoted = status.controllerPause === true && !status.pauseConditions?.length;
    return promoted || (end !== null && now !== null && end <= now);
  }
  if (step.analysis ?? step.experiment) return passed;
  return step.setWeight === undefined && !step.setCanaryScale ? true : sizesReached(resolved, state, behaviours);
}

export function describeStep(step: Step): string {
  if (step.setWeight !== undefined) return `setWeight ${step.setWeight}`;
  if (step.pause?.duration !== undefined) return `pause ${String(step.pause.duration).replace(/^\d+$/, '$&s')}`;
  return Object.keys(step)[0] ?? 'route';
}
