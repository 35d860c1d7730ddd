// What was done to a Rollout, read off the change in its status. Users and the controller write different fields.
import type { Action } from '../../core/events.js';
import { conditionOf } from '../../kubernetes/conditions.js';
import type { RolloutSnapshot } from './snapshot.js';
import { stableHash } from './status.js';

function limitIn(message = ''): string {
  const [, what, count, limit] = /\b(\w+) \((\d+)\) > \w+ \((\d+)\)/.exec(message) ?? [];
  if (what) return ` (${count} ${what === 'consecutiveErrors' ? 'errors in a row' : what} > limit ${limit})`;
  return message.includes('timed out progressing') ? ' (progress deadline)' : '';
}

function changesBetween(
  before: RolloutSnapshot,
  after: RolloutSnapshot,
): [Action['action'], string, automatic?: boolean][] {
  const was = before.status;
  const now = after.status;
  if (after.template !== before.template) {
    if (before.template === null || after.template === null) return [];
    const back = after.template === stableHash(was);
    return [
      back
        ? ['rollback', 'the template goes back to the stable revision']
        : ['template', `a new template begins ${after.revision ? `revision ${after.revision}` : 'an update'}`],
    ];
  }
  const changes: ReturnType<typeof changesBetween> = [];
  // Only the controller sets abortedAt.
  if (now.abort && !was.abort)
    changes.push(
      now.abortedAt && now.abortedAt !== was.abortedAt
        ? ['abort', `the controller aborts${limitIn(conditionOf(now, 'Progressing')?.message)}`, true]
        : ['abort', 'aborts'],
    );
  if (was.abort && !now.abort && now.abortedAt) changes.push(['retry', 'retries']);
  if (now.promoteFull && !was.promoteFull) changes.push(['promote-full', 'promotes in full']);
  else if (was.pauseConditions?.length && !now.pauseConditions?.length && now.controllerPause && !now.abort)
    changes.push(['promote', 'promotes']);
  else if (
    (now.currentStepIndex ?? 0) > (was.currentStepIndex ?? Infinity) &&
    after.decisions.every(({ seen }) => seen.kind === 'status') &&
    stableHash(now) === stableHash(was) &&
    conditionOf(now, 'Progressing') === conditionOf(was, 'Progressing') &&
    !now.promoteFull
  ) {
    changes.push(['promote', 'skips a step']);
  }
  if (after.paused !== before.paused)
    changes.push(after.paused ? ['pause', 'pauses the rollout'] : ['resume', 'resumes the rollout']);
  return changes;
}

export function actionsBetween(before: RolloutSnapshot, after: RolloutSnapshot): Action[] {
  if (before.status === after.status && before.template === after.template && before.paused === after.paused) return [];
  return changesBetween(before, after).map(([action, text, automatic = false]) => {
    const personal = !automatic && action !== 'template' && action !== 'rollback';
    const actor = automatic ? null : after.actor;
    return {
      type: 'action',
      action,
      automatic,
      actor,
      text: personal ? `${actor ?? 'someone'} ${text}` : text + (actor ? `, by ${actor}` : ''),
      ref: after.ref,
      at: after.at,
    };
  });
}
