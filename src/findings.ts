import { createHash } from 'node:crypto';
import { compareText } from './domain/collections.js';
import type { Told } from './domain/happening.js';
import type { Evidence, Finding } from './domain/report.js';
import { compareTimes, timeOrNull, wholeSecond } from './domain/time.js';
import { describeFault, faultBehind } from './rules/known-faults.js';
import type { Draft } from './rules/rule.js';

export interface RuleDraft {
  rule: string;
  draft: Draft;
}

export const evidenceOf = ({ ref, at, text }: Told, pathOf: (source: number) => string): Omit<Evidence, 'role'> => ({
  path: pathOf(ref.source),
  line: ref.line,
  record: ref.record,
  time: timeOrNull(at),
  shows: text,
});

/** Gives drafts their ids, paths and known faults, and puts them in order of time. */
export function finishFindings(
  { workload, cluster }: { workload: string; cluster: string | null },
  drafts: readonly RuleDraft[],
  pathOf: (source: number) => string,
): Finding[] {
  const owner = cluster === null ? workload : `${cluster}\n${workload}`;
  const repeats = new Map<string, number>();
  return drafts
    .toSorted((a, b) => compareTimes(a.draft.from, b.draft.from) || compareText(a.rule, b.rule))
    .map(({ rule, draft }) => {
      const { began, severity, cause, message, from, to } = draft;
      const occasion = [owner, rule, began.frame.progress?.key, draft.key, from && wholeSecond(from)].join('\n');
      const repeat = repeats.get(occasion) ?? 0;
      repeats.set(occasion, repeat + 1);
      const fault = faultBehind(rule, draft);
      return {
        id: createHash('sha256').update(`${occasion}\n${repeat}`).digest('hex').slice(0, 12),
        rule,
        severity,
        cause,
        update: began.update,
        message,
        why: draft.why ?? null,
        advice: fault
          ? `${fault.fixedIn ? `Upgrade to ${fault.fixedIn} or later. ` : ''}${fault.workaround}`
          : (draft.advice ?? null),
        from: timeOrNull(from),
        to: timeOrNull(to),
        ongoing: draft.ongoing ?? false,
        facts: draft.facts ?? {},
        evidence: draft.evidence.map((cited) => ({ ...evidenceOf(cited, pathOf), role: cited.role })),
        knownFault: fault ? describeFault(fault) : null,
        ignored: null,
      };
    });
}
