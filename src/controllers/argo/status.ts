// Readings of a Rollout's status as the API has it.
import { parseTime } from '../../core/time.js';
import { conditionOf } from '../../kubernetes/conditions.js';
import type { Pause, RunRole, Runs, Status } from './model/state.js';
import type { RolloutStatus, RunStatus } from './rollout.js';

/** 0.9 keeps it in two places. */
export const stableHash = (status: RolloutStatus): string | undefined => status.stableRS ?? status.canary?.stableRS;

export const isFullyPromoted = (status: RolloutStatus): boolean =>
  stableHash(status) !== undefined && stableHash(status) === status.currentPodHash;

export const progressReason = (status: RolloutStatus): string | undefined => conditionOf(status, 'Progressing')?.reason;

/** Undefined if the status records no weights. A weight of 0 is left out of them. */
export const recordedWeight = ({ canary }: RolloutStatus): number | undefined =>
  canary?.weights ? (canary.weights.canary?.weight ?? 0) : undefined;

/** The current runs that the status names. */
export function runsNamedIn({ canary, blueGreen }: RolloutStatus): [RunRole, RunStatus][] {
  const experiment = canary?.currentExperiment ? { name: canary.currentExperiment } : undefined;
  const step = canary?.currentStepAnalysisRunStatus ?? experiment;
  const background = canary?.currentBackgroundAnalysisRunStatus;
  const before = blueGreen?.prePromotionAnalysisRunStatus;
  const after = blueGreen?.postPromotionAnalysisRunStatus;
  const runs: [RunRole, RunStatus][] = [];
  if (step?.name !== undefined) runs.push(['step', step]);
  if (background?.name !== undefined) runs.push(['background', background]);
  if (before?.name !== undefined) runs.push(['pre-promotion', before]);
  if (after?.name !== undefined) runs.push(['post-promotion', after]);
  return runs;
}

/** Their phases. `phaseOf` gives what the runs themselves say, which the status lags behind. */
export function runsOf(status: RolloutStatus, phaseOf: (run: string) => string | undefined): Runs {
  const runs: Runs = {};
  for (const [role, run] of runsNamedIn(status)) runs[role] = phaseOf(run.name ?? '') ?? (run.status || 'Running');
  return runs;
}

const NO_PAUSES: readonly Pause[] = [];

/** As the model takes it. The progress deadline is left out, since a record does not show all that renews it. */
export function modelStatus(status: RolloutStatus): Status {
  const { canary, blueGreen, pauseConditions } = status;
  const weights = canary?.weights;
  return {
    currentPodHash: status.currentPodHash ?? null,
    stableRS: stableHash(status) ?? null,
    stepIndex: status.currentStepIndex ?? 0,
    abort: status.abort ?? false,
    promoteFull: status.promoteFull ?? false,
    controllerPause: status.controllerPause ?? false,
    pauses:
      pauseConditions?.map(({ reason = '', startTime }) => ({ reason, since: parseTime(startTime) })) ?? NO_PAUSES,
    weights: weights
      ? {
          weight: weights.canary?.weight ?? 0,
          canary: weights.canary?.podTemplateHash ?? null,
          stable: weights.stable?.podTemplateHash ?? null,
          verified: weights.verified !== false,
        }
      : null,
    activeSelector: blueGreen?.activeSelector ?? null,
    previewSelector: blueGreen?.previewSelector ?? null,
    previewCheckpoint: blueGreen?.scaleUpPreviewCheckPoint ?? false,
    progress: null,
  };
}
