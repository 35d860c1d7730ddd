// Narrows the report on a recording to what a gate is about.
import type { Finding, Report, Workload } from '../../core/report.js';
import { type Instant, compareTimes, parseTime } from '../../core/time.js';
import { overallVerdict, verdictOf } from '../../core/verdict.js';
import type { AwaitedWorkload } from './awaited.js';

/** It was there when the recording began, and has not got worse. */
export const isInherited = (
  { from, cause, rule, facts }: Finding,
  { availableAtStart }: AwaitedWorkload,
  began: Instant,
): boolean =>
  rule === 'availability-dip' &&
  cause !== 'controller' &&
  compareTimes(parseTime(from), began) <= 0 &&
  Number(facts.lowest) >= availableAtStart;

export function bearsOn(finding: Finding, awaited: AwaitedWorkload, began: Instant): boolean {
  const { workload, updates, missed } = awaited;
  const { rule, update, ongoing, to } = finding;
  if (rule === 'record-gap') return true;
  // An update that mends an outage has not caused it.
  if (isInherited(finding, awaited, began) && !ongoing) return false;
  if (updates.includes(update ?? -1)) return true;
  // Another update's outcome and waits are its own, but a dip that began under it may reach into these.
  if (update !== null && rule !== 'availability-dip') return false;
  const since = missed === 'all' ? began : parseTime(workload.updates[updates[0] ?? 0]?.from);
  return ongoing || compareTimes(parseTime(to), since) > 0;
}

/** The command asked for a revert, and a partition asks for no more than it has reached. */
function isAsAsked({ facts, update }: Finding, { updates, latest }: AwaitedWorkload): boolean {
  if (facts.requirement !== 'requireOutcome') return false;
  return facts.outcome === 'rolled-back' || (update === updates.at(-1) && latest.progress?.partitioned === true);
}

/** Leaves the awaited updates, and the findings that bear on them. `isStrict`: the user has named the outcomes of that workload. */
export function focusOn(
  awaited: readonly AwaitedWorkload[],
  began: Instant,
  isStrict: (id: string) => boolean,
  report: Report,
): Report {
  const workloads = report.workloads.flatMap((workload): Workload[] => {
    const own = awaited.find((each) => each.workload.id === workload.id);
    if (!own) return [];
    const findings = workload.findings
      .filter((finding) => bearsOn(finding, own, began) && (isStrict(workload.id) || !isAsAsked(finding, own)))
      .map((finding) => ({
        ...finding,
        update: own.updates.includes(finding.update ?? -1) ? own.updates.indexOf(finding.update as number) : null,
      }));
    const updates = workload.updates.filter((_, index) => own.updates.includes(index));
    return [{ ...workload, updates, findings, verdict: verdictOf(findings, workload.verdict !== 'unknown') }];
  });
  return { ...report, workloads, verdict: overallVerdict({ workloads, findings: report.findings }) };
}
