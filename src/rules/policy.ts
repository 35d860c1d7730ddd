import type { RuleConfig } from '../core/policy.js';
import type { Update } from '../core/report.js';
import type { Moment } from '../core/segment.js';
import { type Instant, formatDuration, parseDuration, parseTime, secondsBetween } from '../core/time.js';
import { watchMinAvailable } from './min-available.js';
import { type RawEvidence, type RawFinding, type Rule, cite } from './rule.js';

interface UpdateBounds {
  began: Moment;
  last: Moment;
}

/** A requirement that the user set is not met. */
export const policy: Rule = {
  id: 'policy',
  watch(report, config) {
    const { minAvailable, requireOutcome, maxDuration } = config;
    if (minAvailable == null && !requireOutcome && maxDuration == null) return { next: () => undefined };
    const floor = minAvailable == null ? null : watchMinAvailable(report, minAvailable);
    const courses: UpdateBounds[] = [];
    return {
      next(moment) {
        floor?.next(moment);
        const course = courses.at(-1);
        if (course?.began.update === moment.update) course.last = moment;
        else if (moment.update !== null) courses.push({ began: moment, last: moment });
      },
      end(at, updates) {
        floor?.end?.(at, updates);
        courses.forEach((course, i) => {
          const update = updates[i] as Update;
          for (const finding of [wrongOutcome(course, update, config), tooLong(course, update, at, config)])
            if (finding) report(finding);
        });
      },
    };
  },
};

const nameOf = ({ revision }: Update): string => (revision ? `Revision ${revision}` : 'The update');
const citing = (role: RawEvidence['role'], { frame: { ref, at } }: Moment, text: string): RawEvidence =>
  cite(role, { ref, at, text });

function spanOf({ began }: UpdateBounds, { from, to }: Update): Pick<RawFinding, 'began' | 'cause' | 'from' | 'to'> {
  return { began, cause: 'unknown', from: parseTime(from) ?? began.frame.at, to: parseTime(to) };
}

function wrongOutcome(course: UpdateBounds, update: Update, { requireOutcome }: RuleConfig): RawFinding | null {
  const { outcome, reason } = update;
  if (!requireOutcome || requireOutcome.includes(outcome)) return null;
  return {
    ...spanOf(course, update),
    key: 'requireOutcome',
    severity: 'error',
    message: `${nameOf(update)} has the outcome ${outcome}, and the policy requires ${requireOutcome.join(' or ')}.`,
    why: reason ?? undefined,
    advice: 'Mend what stopped the update, or allow that outcome.',
    facts: { requirement: 'requireOutcome', outcome, required: requireOutcome },
    evidence: [citing('symptom', course.last, 'the last that is seen of the update')],
  };
}

function tooLong(
  course: UpdateBounds,
  update: Update,
  end: Instant | null,
  { maxDuration }: RuleConfig,
): RawFinding | null {
  const limit = maxDuration == null ? null : parseDuration(maxDuration);
  if (limit === null) return null;
  const span = spanOf(course, update);
  const seconds = secondsBetween(span.from, span.to ?? end);
  if (seconds <= limit) return null;
  const took = span.to === null ? 'has not settled after' : update.from === null ? 'took at least' : 'took';
  return {
    ...span,
    ongoing: span.to === null,
    key: 'maxDuration',
    severity: 'error',
    message: `${nameOf(update)} ${took} ${formatDuration(seconds)}, and the policy allows ${formatDuration(limit)}.`,
    advice: 'Look at what it waited for: the relation waits has each stretch.',
    facts: { requirement: 'maxDuration', seconds, limit },
    evidence: [
      citing('trigger', course.began, 'the first that is seen of the update'),
      citing('symptom', course.last, 'the last that is seen of it'),
    ],
  };
}
