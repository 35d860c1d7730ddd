import type { RuleConfig } from '../domain/policy.js';
import type { Update } from '../domain/report.js';
import type { Moment } from '../domain/segment.js';
import { type Instant, formatDuration, parseDuration, parseTime, secondsBetween } from '../domain/time.js';
import { watchMinAvailable } from './min-available.js';
import { type Cited, type Draft, type Rule, cite } from './rule.js';

interface Course {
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
    const courses: Course[] = [];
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
          for (const draft of [wrongOutcome(course, update, config), tooLong(course, update, at, config)])
            if (draft) report(draft);
        });
      },
    };
  },
};

const nameOf = ({ revision }: Update): string => (revision ? `Revision ${revision}` : 'The update');
const citing = (role: Cited['role'], { frame: { ref, at } }: Moment, text: string): Cited =>
  cite(role, { ref, at, text });

function spanOf({ began }: Course, { from, to }: Update): Pick<Draft, 'began' | 'cause' | 'from' | 'to'> {
  return { began, cause: 'unknown', from: parseTime(from) ?? began.frame.at, to: parseTime(to) };
}

function wrongOutcome(course: Course, update: Update, { requireOutcome }: RuleConfig): Draft | null {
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

function tooLong(course: Course, update: Update, end: Instant | null, { maxDuration }: RuleConfig): Draft | null {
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
