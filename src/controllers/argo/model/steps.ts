// When a canary's step begins to wait, and when it is done.
import { type Instant, parseDuration, plusSeconds } from '../../../core/time.js';
import type { Step } from '../rollout.js';
import { wantedSizes } from './sizes.js';
import { PAUSE_STEP, type Status, hasPassed, isFull, meetsThreshold, pauseFor } from './state.js';
import { type SyncContext, addPause, hasCome, isAborted } from './sync.js';

/** It waits for the result of an analysis, an experiment or a plug-in. */
export const isGate = (step: Step | undefined): boolean =>
  step !== undefined && (step.analysis ?? step.experiment ?? step.plugin) !== undefined;

/** The ReplicaSets are what the current step asks for, with their pods available. */
export function sizesReached(sync: SyncContext): boolean {
  const { spec, newRS, stable, old } = sync;
  const { stepAwaitsStable, routedStepAwaitsOld } = spec.behaviours;
  // These are the next sizes, not the final ones: a basic canary with no headroom has reached them as it stands.
  const target = wantedSizes(sync, sync.read.status.weights?.weight);
  const hasEnough = newRS !== undefined && meetsThreshold(spec, newRS.available, target.new);
  if (!hasEnough && !isFull(newRS, target.new)) return false;
  if (stable && stepAwaitsStable && !spec.dynamicStableScale && !isFull(stable, target.stable)) return false;
  return (spec.strategy === 'routed-canary' && !routedStepAwaitsOld) || old.every(({ available }) => available === 0);
}

/** When a timed pause step is over; null if it is not timed, or has not begun. */
export function pauseEnd({ pause }: Step, status: Status): Instant | null {
  const since = pauseFor(status, PAUSE_STEP)?.since ?? null;
  const seconds = pause?.duration === undefined ? null : parseDuration(pause.duration);
  return since === null || seconds === null ? null : plusSeconds(since, Math.floor(seconds));
}

export function pauseAtStep(sync: SyncContext): void {
  const { spec, read } = sync;
  const { stepIndex, controllerPause, promoteFull } = read.status;
  if (spec.steps[stepIndex]?.pause && !spec.paused && !controllerPause && !promoteFull && !isAborted(sync))
    addPause(sync, PAUSE_STEP);
}

export function stepCompletes(sync: SyncContext): boolean {
  const { spec, read } = sync;
  const { status } = read;
  const step = spec.steps[status.stepIndex];
  if (!step || spec.paused || status.abort) return false;
  if (step.pause) return (status.controllerPause && !status.pauses.length) || hasCome(sync, pauseEnd(step, status));
  if (isGate(step)) return hasPassed(read.runs.step);
  if (step.setWeight === undefined && !step.setCanaryScale) return true;
  return sizesReached(sync) && sync.next.status.weights?.verified !== false;
}
