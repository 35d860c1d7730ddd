import { createHash } from 'node:crypto';
import { compareText } from '../core/collections.js';
import type { Fault, KnownFaults } from '../core/controller.js';
import type { SourceNote } from '../core/events.js';
import type { Evidence, Finding } from '../core/report.js';
import { compareTimes, timeOrNull, wholeSecond } from '../core/time.js';
import { describeFault, faultBehind } from './known-faults.js';
import type { RuleFinding } from './rules.js';

export const evidenceOf = (
  { ref, at, text }: SourceNote,
  pathOf: (source: number) => string,
): Omit<Evidence, 'role'> => ({
  path: pathOf(ref.source),
  line: ref.line,
  record: ref.record,
  time: timeOrNull(at),
  shows: text,
});

const adviceFor = ({ fixedIn, workaround }: Fault): string =>
  fixedIn ? `Upgrade to ${fixedIn} or later. ${workaround}` : workaround;

/** Gives findings their ids, paths and known faults, and puts them in order of time. */
export function finishFindings(
  { workload, cluster, faults }: { workload: string; cluster: string | null; faults?: KnownFaults },
  findings: readonly RuleFinding[],
  pathOf: (source: number) => string,
): Finding[] {
  const owner = cluster === null ? workload : `${cluster}\n${workload}`;
  const repeats = new Map<string, number>();
  return findings
    .toSorted((a, b) => compareTimes(a.finding.from, b.finding.from) || compareText(a.rule, b.rule))
    .map(({ rule, finding }) => {
      const { began, severity, cause, message, from, to } = finding;
      const occasion = [owner, rule, began.updateKey, finding.key, from && wholeSecond(from)].join('\n');
      const repeat = repeats.get(occasion) ?? 0;
      repeats.set(occasion, repeat + 1);
      const fault = faults && faultBehind(faults, rule, finding);
      return {
        id: createHash('sha256').update(`${occasion}\n${repeat}`).digest('hex').slice(0, 12),
        rule,
        severity,
        cause,
        update: began.update,
        message,
        why: finding.why ?? null,
        advice: fault ? adviceFor(fault) : (finding.advice ?? null),
        from: timeOrNull(from),
        to: timeOrNull(to),
        ongoing: finding.ongoing ?? false,
        facts: finding.facts ?? {},
        evidence: finding.evidence.map((cited) => ({ ...evidenceOf(cited, pathOf), role: cited.role })),
        knownFault: fault ? describeFault(faults, fault) : null,
        ignored: null,
      };
    });
}
