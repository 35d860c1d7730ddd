import type { Source } from './domain/record.js';
import type { Input, Report } from './domain/report.js';
import { type GatherOptions, clustersIn, gather } from './gather.js';
import { createJudge, workloadsIn } from './judge.js';
import { type Scope, duringScope, inScope, narrow } from './narrow.js';
import { type VersionOptions, givenVersions } from './versions.js';

export interface CheckOptions extends GatherOptions, VersionOptions, Scope {}

const inputOf = ({ path, lines, records, skipped, skippedAt, unrelated, truncated }: Source): Input => ({
  path,
  lines,
  records,
  skipped,
  skippedAt,
  unrelated,
  truncated,
});

/** Replays every workload in the inputs (files, folders, or `-` for stdin), and reports what broke. */
export async function check(inputs: readonly string[], options: CheckOptions = {}): Promise<Report> {
  const versions = givenVersions(options);
  const during = duringScope(options);
  const report: Report = { formatVersion: 1, verdict: 'unknown', inputs: [], workloads: [], findings: [] };
  for (const cluster of await clustersIn(inputs, options)) {
    // Files belong to the cluster that is named, or else to the one with no name.
    const given = cluster === options.cluster;
    await gather(given ? inputs : [], { ...options, cluster }, (history, sources, ends) => {
      const judge = createJudge(history, sources, { ...versions, cluster, ends });
      const ids = workloadsIn(history).filter((id) => inScope(id, options));
      for (const [done, id] of ids.entries()) {
        options.onProgress?.({ stage: 'replaying', done, total: ids.length });
        report.workloads.push(judge.workload(id, judge.segments(id, null)));
      }
      report.inputs = report.inputs.concat(sources.filter(({ role }) => role === 'records').map(inputOf));
      report.findings = report.findings.concat(judge.general());
    });
  }
  return narrow(report, during);
}
