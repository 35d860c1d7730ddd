import type { Moment } from '../core/segment.js';
import { type Instant, formatDuration, formatTime, secondsBetween } from '../core/time.js';
import { plural } from '../core/words.js';
import { type Rule, cite } from './rule.js';

interface Doomed {
  began: Moment;
  deadline: Instant;
  size: number;
}

/** A ReplicaSet outlives its scale-down deadline. */
export const surplusPods: Rule = {
  id: 'surplus-pods',
  watch(report, { thresholds }) {
    const doomed = new Map<string, Doomed>();

    function close(id: string, { began, deadline, size }: Doomed, end: Instant | null, ongoing: boolean): void {
      doomed.delete(id);
      const seconds = secondsBetween(deadline, end);
      if (seconds < thresholds.surplusGraceSeconds) return;
      const { ref, at } = began.frame;
      report({
        began,
        key: id,
        severity: 'warning',
        cause: 'controller',
        message: `ReplicaSet ${id} ${ongoing ? 'still has' : 'kept'} ${plural(size, 'pod')} ${formatDuration(seconds)} after its scale-down deadline, ${formatTime(deadline)}.`,
        why: 'The controller keeps an old ReplicaSet while a Service selects it, while too few pods are available, or if no sync runs.',
        advice: 'Check what selects it. Any edit to the workload sets off a sync.',
        from: deadline,
        to: ongoing ? null : end,
        ongoing,
        facts: { replicaSet: id, pods: size, seconds },
        evidence: [cite('trigger', { ref, at, text: `${id} is to go at ${formatTime(deadline)}` })],
      });
    }

    return {
      next(moment) {
        const { at, capacity, progress } = moment.frame;
        // A revision that is in use again keeps its pods, whatever it is annotated with.
        const waiting = capacity.groups.filter(
          ({ role, size, scaleDownAt }) =>
            scaleDownAt &&
            size &&
            (role === 'old' || (role === 'new' && progress?.outcome === 'aborted' && capacity.groups.length > 1)),
        );
        for (const [id, each] of doomed) if (!waiting.some((group) => group.id === id)) close(id, each, at, false);
        for (const { id, size, scaleDownAt } of waiting) {
          if (scaleDownAt && size) doomed.set(id, { began: moment, deadline: scaleDownAt, ...doomed.get(id), size });
        }
      },
      end: (at) => doomed.forEach((each, id) => close(id, each, at, true)),
    };
  },
};
