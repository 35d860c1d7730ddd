import { blockerAt, blockerInWords, blockerNote } from '../core/blockers.js';
import type { Frame } from '../core/frame.js';
import type { RuleConfig } from '../core/policy.js';
import { refOf } from '../core/record.js';
import type { Outcome, Update } from '../core/report.js';
import { type Instant, formatDuration, parseDuration, parseTime, secondsBetween } from '../core/time.js';
import { type MinAvailable, checkMinAvailable, initMinAvailable, tickMinAvailable } from './min-available.js';
import { type RawEvidence, type RawFinding, type Rule, type TrackedUpdate, cite, originAt } from './rule.js';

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
    for (const finding of [wrongOutcome(tracked, now, config), tooLong(tracked, now, config)])
      if (finding) report(finding);
  },
  gate(failure, { report }) {
    const {
      at,
      fact: { workload, message, why },
    } = failure;
    const ref = refOf(failure);
    report({
      began: originAt(ref, at),
      key: `${workload} ${message}`,
      severity: 'error',
      cause: 'unknown',
      message: `The gate failed${workload === null ? '' : ` on ${workload}`}. ${message}`,
      why: why ?? undefined,
      from: at,
      to: at,
      facts: { requirement: 'recording', ...(workload !== null && { workload }) },
      evidence: [citing('symptom', { ref, at }, 'the recorder notes the verdict')],
    });
  },
};

const nameOf = ({ revision }: Update): string => (revision ? `Revision ${revision}` : 'The update');
const citing = (role: RawEvidence['role'], { ref, at }: Pick<Frame, 'at' | 'ref'>, text: string): RawEvidence =>
  cite(role, { ref, at, text });

function spanOf({
  first: began,
  update: { from, to },
}: TrackedUpdate): Pick<RawFinding, 'began' | 'cause' | 'from' | 'to'> {
  return { began, cause: 'unknown', from: parseTime(from) ?? began.at, to: parseTime(to) };
}

const ENDINGS: Record<Outcome, string> = {
  completed: 'completed',
  aborted: 'was aborted',
  failed: 'failed',
  'rolled-back': 'is a rollback',
  superseded: 'was superseded',
  paused: 'is paused',
  'in-progress': 'has not finished',
  unknown: 'has no known outcome',
};

function wrongOutcome(tracked: TrackedUpdate, now: Instant | null, { requireOutcome }: RuleConfig): RawFinding | null {
  const { update } = tracked;
  const { outcome, reason } = update;
  if (!requireOutcome || requireOutcome.includes(outcome)) return null;
  const blocker = blockerAt(tracked.last, now);
  return {
    ...spanOf(tracked),
    key: 'requireOutcome',
    severity: 'error',
    message: `${nameOf(update)} ${ENDINGS[outcome]}, and it has to be ${requireOutcome.join(' or ')}.`,
    why: blocker ? blockerInWords(blocker.blocker) : (reason ?? undefined),
    advice: blocker?.blocker.command ?? `If that is as it should be, add ${outcome} to --require-outcome.`,
    facts: { requirement: 'requireOutcome', outcome, required: requireOutcome },
    evidence: [
      blocker ? cite('cause', blockerNote(blocker)) : citing('symptom', tracked.last, `the update ${ENDINGS[outcome]}`),
    ],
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
      citing('trigger', tracked.first, 'the update begins'),
      citing('symptom', tracked.last, span.to === null ? 'it is still under way' : 'it ends'),
    ],
  };
}
