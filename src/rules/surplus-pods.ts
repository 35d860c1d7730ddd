// A ReplicaSet outlives its scale-down deadline.
import type { Group } from '../core/frame.js';
import { type Instant, formatDuration, formatTime, secondsBetween } from '../core/time.js';
import { plural } from '../core/words.js';
import { type Origin, type Rule, type RuleContext, cite, originOf } from './rule.js';

interface Expiring {
  began: Origin;
  deadline: Instant;
  size: number;
}

export const surplusPods: Rule<Map<string, Expiring>> = {
  id: 'surplus-pods',
  restsOn: ['sizes'],
  init: () => new Map(),
  frame(expiring, frame, context) {
    const { groups } = frame.capacity;
    // A revision that is in use again keeps its pods, whatever it is annotated with.
    const isUnwanted = ({ role }: Group): boolean =>
      role === 'old' || (role === 'new' && frame.progress?.outcome === 'aborted' && groups.length > 1);
    const waiting = groups.filter((group) => group.scaleDownAt && group.size && isUnwanted(group));
    for (const [id, each] of expiring) {
      if (waiting.some((group) => group.id === id)) continue;
      reportIfOverdue(id, each, frame.at, false, context);
      expiring.delete(id);
    }
    for (const { id, size, scaleDownAt } of waiting) {
      if (scaleDownAt && size)
        expiring.set(id, { began: originOf(frame), deadline: scaleDownAt, ...expiring.get(id), size });
    }
  },
  tick(expiring, now, context) {
    for (const [id, each] of expiring) reportIfOverdue(id, each, now, true, context);
  },
};

function reportIfOverdue(
  id: string,
  { began, deadline, size }: Expiring,
  end: Instant | null,
  ongoing: boolean,
  { report, config }: RuleContext,
): void {
  const seconds = secondsBetween(deadline, end);
  if (seconds < config.thresholds.surplusGraceSeconds) return;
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
    evidence: [cite('trigger', { ref: began.ref, at: began.at, text: `${id} is to go at ${formatTime(deadline)}` })],
  });
}
