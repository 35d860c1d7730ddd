// What a policy makes of a report: severities, tolerated dips, ignores and the verdict.
import { matchesWorkload } from '../core/pattern.js';
import type { Duration, Ignore, Policy } from '../core/policy.js';
import type { Finding, Report, Workload } from '../core/report.js';
import { formatDuration, parseDuration } from '../core/time.js';
import { overallVerdict, verdictOf } from '../core/verdict.js';
import { missingFromReport, missingFromWorkload } from './missing.js';
import { levelFor, termsFor } from './terms.js';

/** `today` is a date in UTC. */
export function enforce(
  report: Report,
  policy: Policy,
  wasJudged: (workload: Workload) => boolean,
  today: string,
): Report {
  const review = (findings: readonly Finding[], workload: string | null): Finding[] =>
    reviewed(findings, workload, policy, today);

  const workloads = report.workloads.map((workload): Workload => {
    const judged = wasJudged(workload);
    const findings = review([...workload.findings, ...missingFromWorkload(workload, judged, policy)], workload.id);
    return { ...workload, findings, verdict: verdictOf(findings, judged, termsFor(policy, workload.id).failOn) };
  });
  const findings = review([...report.findings, ...missingFromReport(report, policy)], null);
  return { ...report, verdict: overallVerdict({ workloads, findings }, policy.failOn), workloads, findings };
}

/** The findings with the policy's severities and ignores. */
export const reviewed = (
  findings: readonly Finding[],
  workload: string | null,
  policy: Policy,
  today: string,
): Finding[] =>
  findings.flatMap((finding) => {
    const severity = levelFor(policy, workload, finding);
    if (severity === 'off') return [];
    const graded = tolerating({ ...finding, severity }, termsFor(policy, workload).toleratedDip);
    return ignoring(graded, policy.ignore?.filter((ignore) => covers(ignore, finding, workload)) ?? [], today);
  });

export const expiryNotices = ({ ignore = [] }: Policy, today: string): string[] =>
  ignore.filter((each) => hasExpired(each, today)).map(expiry);

const hasExpired = ({ expires }: Ignore, today: string): boolean => expires !== undefined && expires < today;
const expiry = ({ reason, expires }: Ignore): string =>
  `The ignore “${reason}” expired after ${expires}, and no longer applies.`;

const adding = (finding: Finding, remark: string): Finding => ({
  ...finding,
  why: finding.why ? `${finding.why} ${remark}` : remark,
});

/** A dip that has not ended, or that has no times, may be of any length. */
function tolerating(finding: Finding, tolerated: Duration | null | undefined): Finding {
  const { rule, facts, from, to } = finding;
  const limit = tolerated == null ? null : parseDuration(tolerated);
  const isDip = rule === 'availability-dip' || (rule === 'policy' && facts.requirement === 'minAvailable');
  if (!limit || !isDip || !from || !to || !(Number(facts.seconds) <= limit)) return finding;
  return adding({ ...finding, severity: 'note' }, `The policy tolerates a dip of up to ${formatDuration(limit)}.`);
}

const covers = (ignore: Ignore, { id, rule, cause }: Finding, workload: string | null): boolean =>
  (ignore.finding ?? id) === id &&
  (ignore.rule ?? rule) === rule &&
  (ignore.cause ?? cause) === cause &&
  (ignore.workload === undefined || (workload !== null && matchesWorkload(ignore.workload, workload)));

function ignoring(finding: Finding, ignores: readonly Ignore[], today: string): Finding {
  const inForce = ignores.find((ignore) => !hasExpired(ignore, today));
  if (inForce) return { ...finding, ignored: inForce.reason };
  return ignores[0] ? adding(finding, expiry(ignores[0])) : finding;
}
