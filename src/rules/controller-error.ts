import type { SyncSummary } from '../core/frame.js';
import type { Moment } from '../core/segment.js';
import { type Instant, formatDuration, secondsBetween } from '../core/time.js';
import { plural } from '../core/words.js';
import { type RawEvidence, type RawFinding, type Rule, cite, keepFew } from './rule.js';

type Failure = NonNullable<SyncSummary['error']>;

interface Streak {
  began: Moment;
  /** A panic if there was one, or else the latest. */
  failure: Failure;
  syncs: number;
  last: Instant | null;
  evidence: RawEvidence[];
}

/** Panics, errors that persist, and conflicts that never resolve. A conflict that a retry settles is routine. */
export const controllerError: Rule = {
  id: 'controller-error',
  watch(report, { thresholds }) {
    let streak: Streak | null = null;

    function close(ongoing: boolean): void {
      if (!streak) return;
      const { began, failure, syncs, last } = streak;
      const persistent =
        syncs >= thresholds.failedSyncs &&
        (ongoing ||
          (failure.kind !== 'conflict' && secondsBetween(began.frame.at, last) >= thresholds.failureStreakSeconds));
      if (persistent || failure.kind === 'panic') report(findingOf(streak, ongoing));
      streak = null;
    }

    return {
      next(moment) {
        const { sync, at } = moment.frame;
        const failure = sync?.error;
        // An invalid spec and a withheld switch are waits, which `stalled` reports.
        if (!failure || failure.kind === 'invalid' || failure.kind === 'withheld')
          return sync?.ms != null ? close(false) : undefined;
        streak ??= { began: moment, failure, syncs: 0, last: at, evidence: [] };
        if (streak.failure.kind !== 'panic') streak.failure = failure;
        streak.syncs++;
        streak.last = at;
        keepFew(streak.evidence, cite('symptom', { ref: failure.ref, at, text: failure.text.slice(0, 200) }), 3);
      },
      end: () => close(true),
    };
  },
};

const ADVICE: Partial<Record<Failure['kind'], string>> = {
  panic:
    'Look for what is unusual in this workload’s spec, and report the stack trace to the controller’s maintainers.',
  conflict:
    'Find the other writer of that object in an audit log. If there is none, the controller’s cache is stuck: restart it.',
};

function findingOf({ began, failure: { kind, text }, syncs, last, evidence }: Streak, ongoing: boolean): RawFinding {
  const seconds = secondsBetween(began.frame.at, last);
  const streak = `${plural(syncs, 'sync')}${syncs > 1 ? ' in a row' : ''} failed${seconds ? ` over ${formatDuration(seconds)}` : ''}`;
  const since = ongoing ? ', and none has succeeded since' : '';
  return {
    began,
    severity: 'warning',
    cause: kind === 'other' ? 'unknown' : 'controller',
    message:
      kind === 'panic'
        ? `This workload made the controller panic (${text}): ${streak}${since}.`
        : `${streak} with ${kind === 'conflict' ? text : `“${text}”`}${since}.`,
    advice: ADVICE[kind] ?? 'Fix what the error names; the controller then goes on by itself.',
    from: began.frame.at,
    to: ongoing ? null : last,
    ongoing,
    facts: { kind, syncs, seconds },
    evidence,
  };
}
