import type { Source } from './domain/record.js';
import type { Input, Report } from './domain/report.js';
import type { Segment } from './domain/segment.js';
import { type GatherOptions, clustersIn, gather } from './gather.js';
import { createJudge, workloadsIn } from './judge.js';
import { type Scope, duringScope, inScope, narrow } from './narrow.js';
import type { OnItem } from './read.js';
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
export const check = (inputs: readonly string[], options: CheckOptions = {}): Promise<Report> =>
  checkWith(inputs, options, {});

/** For the uses that need more of a replay than its report. */
export interface Taps {
  onItem?: OnItem;
  onSources?: (sources: readonly Source[]) => void;
  onSegments?: (workload: string, segments: readonly Segment[]) => void;
}

export async function checkWith(
  inputs: readonly string[],
  options: CheckOptions,
  { onItem, onSources, onSegments }: Taps,
): Promise<Report> {
  const versions = givenVersions(options);
  const during = duringScope(options);
  const report: Report = { formatVersion: 1, verdict: 'unknown', inputs: [], workloads: [], findings: [] };
  for (const cluster of await clustersIn(inputs, options)) {
    // Files belong to the cluster that is named, or else to the one with no name.
    const given = cluster === options.cluster;
    await gather(given ? inputs : [], { ...options, cluster, onItem }, (history, sources, ends) => {
      onSources?.(sources);
      const judge = createJudge(history, sources, { ...versions, cluster, ends, keepFrames: !!onSegments });
      const ids = workloadsIn(history).filter((id) => inScope(id, options));
      for (const [done, id] of ids.entries()) {
        options.onProgress?.({ stage: 'replaying', done, total: ids.length });
        const segments = judge.segments(id, null);
        onSegments?.(id, segments);
        report.workloads.push(judge.workload(id, segments));
      }
      report.inputs = report.inputs.concat(sources.filter(({ role }) => role === 'records').map(inputOf));
      report.findings = report.findings.concat(judge.general());
    });
  }
  return narrow(report, during);
}
