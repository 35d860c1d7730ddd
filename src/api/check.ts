import type { FollowOptions, OnItem } from '../../parsers/read.js';
import { InputError } from '../core/errors.js';
import type { Policy } from '../core/policy.js';
import type { Source } from '../core/record.js';
import type { Input, Report } from '../core/report.js';
import type { Segment } from '../core/segment.js';
import { createEngine } from '../engine/engine.js';
import { joinSegments } from '../engine/segments.js';
import { partsIn, workloadsIn } from '../engine/subjects.js';
import { enforce, expiryNotices } from '../policy/enforce.js';
import { type Flags, flagsIn } from '../policy/terms.js';
import { type GatherOptions, clustersIn, gather } from './common/gather.js';
import { type Scope, duringScope, inScope, narrow } from './common/scope.js';
import { type VersionOptions, givenVersions } from './common/versions.js';

export interface CheckOptions extends GatherOptions, VersionOptions, Scope, Flags {
  /** A policy, or the path of its file. `failOn`, `minAvailable`, `requireOutcome` and `requireWorkload` override it. */
  policy?: Policy | string;
}

export const inputOf = ({ path, lines, records, skipped, skippedAt, unrelated, truncated }: Source): Input => ({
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

/** In UTC. */
export const today = (): string => new Date().toISOString().slice(0, 10);

/** For the uses that need more of a replay than its report. */
export interface Taps {
  /** Chooses what the policy is enforced on. */
  focus?: (report: Report) => Report;
  onItem?: OnItem;
  onSources?: (sources: readonly Source[]) => void;
  onSegments?: (workload: string, segments: readonly Segment[]) => void;
}

/** The policy in force, validated and with the flags laid over it. Without one, its parsers are not even loaded. */
export async function policyOf(options: CheckOptions): Promise<Policy | undefined> {
  const flags = flagsIn(options);
  if (options.policy === undefined && !Object.keys(flags).length) return undefined;
  return (await import('../policy/load.js')).loadPolicy(options.policy, flags);
}

export async function checkWith(
  inputs: readonly string[],
  options: CheckOptions & FollowOptions,
  taps: Taps,
): Promise<Report> {
  const policy = await policyOf(options);
  if (!policy?.customRules?.length || (!inputs.length && !options.spec?.length))
    return judgeAll(inputs, options, policy, taps);
  if (options.db !== undefined)
    throw new InputError('Custom rules run on files or on --db, not on both. Ingest the files first.');
  // A pipe can be read only once, so the replay too takes its records from the database that the queries need.
  const { withDatabase } = await import('./sql.js');
  return withDatabase(inputs, options, (db) => judgeAll([], { ...options, db, spec: [] }, policy, taps));
}

async function judgeAll(
  inputs: readonly string[],
  options: CheckOptions,
  policy: Policy | undefined,
  { focus = (whole) => whole, onItem, onSources, onSegments }: Taps,
): Promise<Report> {
  const versions = givenVersions(options);
  const during = duringScope(options);
  const report: Report = { formatVersion: 1, verdict: 'unknown', inputs: [], workloads: [], findings: [] };
  const judged = new Set<string>();
  const keyOf = (id: string, cluster?: string | null): string => `${cluster ?? ''}\n${id}`;
  for (const cluster of await clustersIn(inputs, options)) {
    // Files belong to the cluster that is named, or else to the one with no name.
    const given = cluster === options.cluster;
    await gather(given ? inputs : [], { ...options, cluster, onItem }, (history, sources, ends) => {
      onSources?.(sources);
      const engine = createEngine(history, sources, { ...versions, cluster, policy, ends, detailed: !!onSegments });
      const ids = workloadsIn(history).filter((id) =>
        [id, ...partsIn(id, history)].some((each) => inScope(each, options)),
      );
      for (const [done, id] of ids.entries()) {
        options.onProgress?.({ stage: 'replaying', done, total: ids.length });
        const segments = engine.segments(id, null);
        onSegments?.(id, segments);
        if (segments.some((segment) => segment.judged)) judged.add(keyOf(id, cluster));
        report.workloads.push(joinSegments(id, cluster ?? null, segments));
      }
      report.inputs = report.inputs.concat(sources.filter(({ role }) => role === 'records').map(inputOf));
      report.findings = report.findings.concat(
        engine
          .general()
          .filter(({ facts: { workload } }) => typeof workload !== 'string' || inScope(workload, options)),
      );
      const latest = workloadsIn(history).length ? [] : engine.latest();
      if (latest.length) report.latest = latest;
    });
  }
  if (!policy) return focus(narrow(report, during));

  if (policy.customRules?.length && options.db !== undefined)
    await (await import('./common/custom-rules.js')).addCustomFindings(report, policy.customRules, options.db, options);
  for (const notice of expiryNotices(policy, today())) options.onNotice?.(notice);
  return enforce(focus(narrow(report, during)), policy, ({ id, cluster }) => judged.has(keyOf(id, cluster)), today());
}
