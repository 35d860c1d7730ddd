import type { Source } from './domain/record.js';
import type { Input, Report } from './domain/report.js';
import { type GatherOptions, gather } from './gather.js';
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
  return gather(inputs, options, (history, sources) => {
    const judge = createJudge(history, sources, versions);
    const ids = workloadsIn(history).filter((id) => inScope(id, options));
    const workloads = ids.map((id, done) => {
      options.onProgress?.({ stage: 'replaying', done, total: ids.length });
      return judge.workload(id, judge.segments(id, null));
    });
    const read = sources.filter(({ role }) => role === 'records').map(inputOf);
    return narrow({ formatVersion: 1, verdict: 'unknown', inputs: read, workloads, findings: judge.general() }, during);
  });
}
