// What holds a Rollout up: a move that the controller is not making, or something that it rightly waits for.
import type { Group, Wait } from '../../core/frame.js';
import { END_OF_TIME, formatTime, parseTime, plusSeconds } from '../../core/time.js';
import { plural } from '../../core/words.js';
import { conditionOf } from '../../kubernetes/conditions.js';
import { hasEnded } from './analyses.js';
import { type Move, dueMove, finishAbort, isRescaling, tagsOfMove } from './due-move.js';
import { BLUE_GREEN_PAUSE } from './model/state.js';
import { pauseEnd } from './model/steps.js';
import type { RolloutSpec, RunStatus } from './rollout.js';
import { type Modelled, type RolloutSnapshot, isNamed } from './snapshot.js';
import { isFullyPromoted, modelStatus, recordedWeight, stableHash } from './status.js';

const wait = (kind: Wait['kind'], text: string, key = text): Wait => ({ kind, key, text });

export const UNVERIFIED = wait('router', 'the load balancer to confirm the weight');

function blocked({ status, sync }: RolloutSnapshot): Wait | null {
  const invalid = conditionOf(status, 'InvalidSpec');
  const logged = sync?.error?.kind === 'invalid' ? sync.error.text : null;
  const flaw = invalid?.status === 'True' ? (invalid.message ?? '') : logged;
  if (flaw !== null) return wait('spec', `a valid spec (${flaw.replace(/^.*?is invalid: /, '')})`, 'spec');
  if (sync?.error?.kind === 'withheld')
    return wait('pods', `all pods, before it switches the DestinationRule (${sync.error.text})`, 'pods');
  if (sync?.error?.kind === 'unverified') return UNVERIFIED;
  return sync?.error && sync.error.kind !== 'conflict'
    ? wait('error', `an error to clear (${sync.error.text})`, 'error')
    : null;
}

/** Stands beside the reasons of `pauseConditions` for `spec.paused`. */
export const USER_PAUSE = 'UserPause';

/** `index` is undefined if the record does not show the step. */
export function pauseWait(reason: string, index: number | undefined): Wait {
  if (reason === USER_PAUSE) return wait('person', 'someone to resume it (spec.paused is set)');
  if (reason.startsWith('Inconclusive'))
    return wait(
      'person',
      `someone to promote or abort it, as its ${reason.endsWith('Experiment') ? 'experiment' : 'analysis'} was inconclusive`,
    );
  if (reason === 'BlueGreenPause') return wait('person', 'its promotion, with the preview ready');
  return wait('person', index === undefined ? 'the end of its pause' : `the end of the pause at step ${index + 1}`);
}

/** A status leaves out index 0 only if it is whole. */
const stepIndexOf = ({ status, standing }: RolloutSnapshot): number | undefined =>
  status.currentStepIndex ?? (standing ? undefined : 0);

function forPause(snapshot: RolloutSnapshot): Wait | null {
  const { status, paused, steps, model } = snapshot;
  const reason = paused ? USER_PAUSE : status.pauseConditions?.[0]?.reason;
  if (reason === undefined) return null;
  const index = stepIndexOf(snapshot);
  const { autoPromotionEnabled = true, autoPromotionSeconds } =
    (snapshot.spec as RolloutSpec | undefined)?.strategy?.blueGreen ?? {};
  const since = parseTime(status.pauseConditions?.[0]?.startTime);
  if (reason === BLUE_GREEN_PAUSE && autoPromotionEnabled && autoPromotionSeconds && since)
    return wait('timer', `its automatic promotion at ${formatTime(plusSeconds(since, autoPromotionSeconds))}`);
  if (reason !== 'CanaryPauseStep' || index === undefined) return pauseWait(reason, index);
  const end = pauseEnd(steps[index] ?? model?.spec.steps[index] ?? {}, modelStatus(status));
  return end === null
    ? pauseWait(reason, index)
    : wait('timer', `the pause at step ${index + 1} to end at ${formatTime(end)}`);
}

const nameOf = ({ role, id }: Group): string => `the ${role} ReplicaSet${isNamed(id) ? ` ${id}` : ''}`;

function forPods({ capacity: { groups, available }, settings, status }: RolloutSnapshot): Wait | null {
  const shortOne = (role: Group['role']): Group | undefined =>
    groups.find(
      ({ role: own, size, available }) => own === role && size !== null && available !== null && available < size,
    );
  const short = (!status.abort || isFullyPromoted(status) ? shortOne('new') : undefined) ?? shortOne('stable');
  if (short)
    return wait(
      'pods',
      `${nameOf(short)}, which has ${short.available} of ${plural(short.size ?? 0, 'pod')} available`,
      'pods',
    );
  return isFullyPromoted(status) && available !== null && available < settings.replicas.min
    ? wait('pods', `its pods, of which ${available} of ${settings.replicas.min} are available`, 'pods')
    : null;
}

function forOthers(snapshot: RolloutSnapshot): Wait | null {
  const { status, steps, capacity, template, standing } = snapshot;
  const index = stepIndexOf(snapshot);
  const { canary, blueGreen } = status;
  const running = (run: RunStatus | undefined): run is RunStatus =>
    run?.name !== undefined && !hasEnded(run.status ?? '');
  const run = [
    canary?.currentStepAnalysisRunStatus,
    blueGreen?.prePromotionAnalysisRunStatus,
    blueGreen?.postPromotionAnalysisRunStatus,
  ].find(running);
  if (!status.abort) {
    if (run) return wait('analysis', `analysis ${run.name}`);
    const step = steps[index ?? -1];
    const kind =
      (step?.analysis && 'analysis') ||
      ((step?.experiment ?? canary?.currentExperiment) && 'experiment') ||
      (step?.plugin && 'plug-in');
    if (kind) return wait('analysis', `the ${kind} of ${index === undefined ? 'its step' : `step ${index + 1}`}`);
  }
  if (canary?.weights?.verified === false) return UNVERIFIED;
  if (snapshot.routerWait) return snapshot.routerWait;
  const deadline = status.abort ? capacity.groups.find(({ id, size }) => id === template && size)?.scaleDownAt : null;
  if (deadline)
    return wait(
      'timer',
      `the aborted revision’s scale-down${deadline === END_OF_TIME ? '' : ` at ${formatTime(deadline)}`}`,
    );
  // A blue-green status counts only the active pods, so a log does not show how far the preview is.
  const unknown = capacity.groups.find(
    ({ role, size, available }) => role === 'new' && size !== 0 && available === null,
  );
  if (standing) return standing.wait;
  return unknown?.size && !status.abort ? wait('pods', `the pods of ${nameOf(unknown)}`, 'pods') : null;
}

/** An abort is over when all traffic is back. With nothing to wait for, the controller should be taking it there. */
function unfinishedAbort({ status, model, capacity }: RolloutSnapshot): Move | null {
  const weight = recordedWeight(status);
  const steady = capacity.groups.every(({ size, available }) => size === available);
  if (!model || !status.abort || !weight || weight < 0 || !steady || stableHash(status) === undefined) return null;
  return finishAbort(weight);
}

const expectedWait = (snapshot: RolloutSnapshot): Wait | null =>
  forPause(snapshot) ?? forPods(snapshot) ?? forOthers(snapshot);

const moveWait = (move: Move, model: Modelled): Wait => ({
  kind: 'move',
  key: move.name,
  text: move.text,
  certain: model.exact,
  tags: tagsOfMove(move, model),
});

export function waitIn(snapshot: RolloutSnapshot): Wait | null {
  const { model, paused, steps, standing, status } = snapshot;
  if (standing?.state === 'deleted') return null;
  if (snapshot.routerWait?.kind === 'move') return snapshot.routerWait;
  const block = blocked(snapshot);
  if (standing && !block && standing.state !== 'moving' && standing.state !== 'promoted' && !status.abort) {
    const timed = forPause(snapshot);
    if (standing.state === 'paused') return timed?.kind === 'timer' ? timed : standing.wait;
    if (standing.state !== 'timed-out') return standing.wait;
  }
  // Where the model knows the subsets, it tells whether the controller is right to wait for them.
  const mayBeNeedless = snapshot.sync?.error?.kind === 'withheld' && model?.spec.subsets;
  if (!model || (block && !mayBeNeedless)) return block ?? expectedWait(snapshot);

  const due = !paused && (model.exact || isRescaling(model)) ? dueMove(model, model.release.intended) : null;
  // A step that the record does not name may be one that waits.
  if (due?.name === 'step' && steps[model.state.status.stepIndex] === undefined) return expectedWait(snapshot);
  if (due) return moveWait(due, model);
  const expected = block ?? expectedWait(snapshot);
  const unfinished = expected ? null : unfinishedAbort(snapshot);
  return unfinished ? moveWait(unfinished, model) : expected;
}
