import type { Finding, Report, Severity, Verdict } from './report.js';

/** Worst first. */
export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'note'];

export const fails = ({ severity, ignored }: Finding): boolean => severity === 'error' && ignored === null;

export const verdictOf = (findings: readonly Finding[], judged: boolean): Verdict =>
  findings.some(fails) ? 'fail' : judged ? 'pass' : 'unknown';

/** Passing and unknown workloads together pass. */
export function overallVerdict({ workloads, findings }: Pick<Report, 'workloads' | 'findings'>): Verdict {
  if (workloads.some(({ verdict }) => verdict === 'fail')) return 'fail';
  return verdictOf(
    findings,
    workloads.some(({ verdict }) => verdict === 'pass'),
  );
}
