import { InputError } from '../../core/errors.js';
import type { Frame } from '../../core/frame.js';
import { partsOf } from '../../core/observation.js';
import { matchesWorkload } from '../../core/pattern.js';
import type { Report, Time, Workload } from '../../core/report.js';
import { type Instant, parseTime, timeOrNull } from '../../core/time.js';
import { overallVerdict, verdictOf } from '../../core/verdict.js';

/** These narrow the report, never the replay. */
export interface Scope {
  /** Names, `Kind/name`, `namespace/name` or whole ids; `*` stands for anything. */
  workload?: readonly string[];
  namespace?: readonly string[];
  /** RFC 3339, or a date; UTC unless a zone is given. */
  since?: string;
  until?: string;
}

export function timeOption(text: string): Instant {
  const at = ['', 'Z', ':00Z', 'T00:00:00Z'].map((rest) => parseTime(text + rest)).find((parsed) => parsed !== null);
  if (at === undefined)
    throw new InputError(`"${text}" is not a time on the calendar: write it as 2026-03-02 or 2026-03-02T10:00:00Z.`);
  return at;
}

export const inScope = (id: string, { workload = [], namespace = [] }: Scope): boolean =>
  (!workload.length || workload.some((pattern) => matchesWorkload(pattern, id))) &&
  (!namespace.length || namespace.includes(partsOf(id).namespace));

type TimeSpan = { from: Time | null; to: Time | null };

/** A test for what overlaps the scope's stretch of time. What has no time is kept. */
export function duringScope({ since, until }: Scope): (span: TimeSpan) => boolean {
  const [first, last] = [since, until].map((text) => (text === undefined ? null : timeOption(text)));
  if (!first && !last) return () => true;
  return (span) => {
    const from = parseTime(span.from);
    const to = parseTime(span.to);
    return !(first && to && to < first) && !(last && from && from > last);
  };
}

export function framesDuring(frames: readonly Frame[], scope: Scope): Frame[] {
  const during = duringScope(scope);
  return frames.filter(({ at }) => during({ from: timeOrNull(at), to: timeOrNull(at) }));
}

export function narrow(report: Report, during: (span: TimeSpan) => boolean): Report {
  const workloads = report.workloads.filter(during).map((workload): Workload => {
    const kept = workload.findings.filter(during);
    const updates = workload.updates.filter(
      (update, i) => during(update) || kept.some((finding) => finding.update === i),
    );
    const findings = kept.map((finding) => {
      const update = workload.updates[finding.update ?? -1];
      return { ...finding, update: update ? updates.indexOf(update) : null };
    });
    return { ...workload, updates, findings, verdict: verdictOf(findings, workload.verdict !== 'unknown') };
  });
  const findings = report.findings.filter(during);
  return { ...report, verdict: overallVerdict({ workloads, findings }), workloads, findings };
}
