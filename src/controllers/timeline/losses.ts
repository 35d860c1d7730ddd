import type { Loss } from '../../core/frame.js';
import type { SourceRef } from '../../core/record.js';
import type { Cause } from '../../core/report.js';
import { compareTimes } from '../../core/time.js';
import { plural } from '../../core/words.js';
import { groupId } from './decisions.js';
import type { Task } from './facts.js';
import { countTasks, hasEnded, isAvailable } from './model/counters.js';
import { type StageDiff, isStop, shortId } from './stage-diff.js';

/**
 * The tasks that stopped being available in a gap. `stopsBy` is who answers for those that were told to stop; it is
 * null if replacements covered them, since such a stop must not take the blame for a crash in the same gap.
 */
export function lossesIn({ after, changes }: StageDiff, stopsBy: Cause | null, ref: SourceRef): Loss[] {
  const { deployment, tasks } = after;
  const { target_healthy: healthy } = countTasks(deployment, tasks);
  const cover = `${plural(healthy, `${groupId(deployment.toVersion)} task`)} healthy`;
  return changes
    .filter(({ was, now }) => was && isAvailable(deployment, was) && !isAvailable(deployment, now))
    .flatMap((change): Loss[] => {
      const { now } = change;
      const loss = { pods: 1, actor: null, ref, at: now.updatedAt };
      const task = `${groupId(now.version)} task ${shortId(now)}`;
      if (isStop(change))
        return stopsBy
          ? [{ ...loss, cause: stopsBy, how: 'scaled-down', text: `${task} told to stop with ${cover}` }]
          : [];
      const why = now.failureReason ? ` (${now.failureReason})` : '';
      const how = howLost(now);
      return [
        { ...loss, cause: 'external', how, text: `${task} is ${how === 'deleted' ? 'removed' : now.actual}${why}` },
      ];
    })
    .sort((a, b) => compareTimes(a.at, b.at));
}

function howLost(task: Task): Loss['how'] {
  if (task.desired === 'removed' && task.actual !== 'failed') return 'deleted';
  return hasEnded(task) ? 'crashed' : 'unready';
}
