import type { RuleConfig } from '../core/policy.js';
import type { Update } from '../core/report.js';
import { type Instant, formatDuration, parseDuration, parseTime, secondsBetween } from '../core/time.js';
import { type MinAvailable, checkMinAvailable, initMinAvailable, tickMinAvailable } from './min-available.js';
import { type RawEvidence, type RawFinding, type Rule, type TrackedUpdate, cite } from './rule.js';

/** A requirement that the user set is not met. */
export const policy: Rule<MinAvailable> = {
  id: 'policy',
  init: initMinAvailable,
  frame(state, frame, context) {
    const { minAvailable } = context.config;
    if (minAvailable != null) checkMinAvailable(state, frame, minAvailable, context);
  },
  tick(state, now, context) {
    const { minAvailable } = context.config;
    if (minAvailable != null) tickMinAvailable(state, now, minAvailable, context);
  },
  update(tracked, now, { report, config }) {
    for (const finding of [wrongOutcome(tracked, config), tooLong(tracked, now, config)]) if (finding) report(finding);
  },
};

const nameOf = ({ revision }: Update): string => (revision ? `Revision ${revision}` : 'The update');
const citing = (role: RawEvidence['role'], { ref, at }: TrackedUpdate['last'], text: string): RawEvidence =>
  cite(role, { ref, at, text });

function spanOf({
  first: began,
  update: { from, to },
}: TrackedUpdate): Pick<RawFinding, 'began' | 'cause' | 'from' | 'to'> {
  return { began, cause: 'unknown', from: parseTime(from) ?? began.at, to: parseTime(to) };
}

function wrongOutcome(tracked: TrackedUpdate, { requireOutcome }: RuleConfig): RawFinding | null {
  const { update } = tracked;
  const { outcome, reason } = update;
  if (!requireOutcome || requireOutcome.includes(outcome)) return null;
  return {
    ...spanOf(tracked),
    key: 'requireOutcome',
    severity: 'error',
    message: `${nameOf(update)} has the outcome ${outcome}, and the policy requires ${requireOutcome.join(' or ')}.`,
    why: reason ?? undefined,
    advice: 'Mend what stopped the update, or allow that outcome.',
    facts: { requirement: 'requireOutcome', outcome, required: requireOutcome },
    evidence: [citing('symptom', tracked.last, 'the last that is seen of the update')],
  };
}

function tooLong(tracked: TrackedUpdate, end: Instant | null, { maxDuration }: RuleConfig): RawFinding | null {
  const { update } = tracked;
  const limit = maxDuration == null ? null : parseDuration(maxDuration);
  if (limit === null) return null;
  const span = spanOf(tracked);
  const seconds = secondsBetween(span.from, span.to ?? end);
  if (seconds <= limit) return null;
  const ended = update.from === null ? 'took at least' : 'took';
  const took = span.to === null ? 'has not settled after' : ended;
  return {
    ...span,
    ongoing: span.to === null,
    key: 'maxDuration',
    severity: 'error',
    message: `${nameOf(update)} ${took} ${formatDuration(seconds)}, and the policy allows ${formatDuration(limit)}.`,
    advice: 'Look at what it waited for: the relation waits has each stretch.',
    facts: { requirement: 'maxDuration', seconds, limit },
    evidence: [
      citing('trigger', tracked.first, 'the first that is seen of the update'),
      citing('symptom', tracked.last, 'the last that is seen of it'),
    ],
  };
}
