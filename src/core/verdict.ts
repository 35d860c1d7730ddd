import type { Finding, Report, Severity, Verdict } from './report.js';

/** Worst first. */
export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'note'];

export const fails = ({ severity, ignored }: Finding, failOn: Severity = 'error'): boolean =>
  ignored === null && SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(failOn);

/** Only damage to the record keeps it from being an error. */
const isUnproven = ({ facts, ignored }: Finding): boolean => ignored === null && facts.unproven === 'error';

export function verdictOf(findings: readonly Finding[], judged: boolean, failOn?: Severity): Verdict {
  if (findings.some((finding) => fails(finding, failOn))) return 'fail';
  return judged && !findings.some(isUnproven) ? 'pass' : 'unknown';
}

/** Passing and unknown workloads together pass, unless one may have failed. */
export function overallVerdict(
  { workloads, findings }: Pick<Report, 'workloads' | 'findings'>,
  failOn?: Severity,
): Verdict {
  if (workloads.some(({ verdict }) => verdict === 'fail')) return 'fail';
  return verdictOf(
    findings,
    workloads.some(({ verdict }) => verdict === 'pass') && !workloads.some((each) => each.findings.some(isUnproven)),
    failOn,
  );
}
