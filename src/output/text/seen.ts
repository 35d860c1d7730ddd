// The last things that happened, for records that settle too little to tell of anything else.
import type { Input, Report, Workload } from '../../core/report.js';
import { type WorkloadFinding, recordsIn } from '../phrases.js';

/** A paste of a few lines may settle nothing, and still show what the controller was doing. */
export const isGlimpse = (inputs: readonly Input[]): boolean => recordsIn(inputs) < 100;

export function seenInLines(latest: Workload['latest']): string[] {
  const isOneFile = latest.every(({ path }) => path === latest[0]?.path);
  return (isOneFile ? latest.toSorted((a, b) => a.line - b.line) : latest).map(
    ({ line, shows }) => `L${line} ${shows}`,
  );
}

/** Objects state how things stand, however few they are. */
const isStated = ({ availabilityFrom: from, health }: Workload): boolean =>
  health.status !== 'unknown' && (from === 'pods' || from === 'replica-sets' || from === 'status');

/** Leaves out those that a finding in full has cited. */
export function seenLines(
  { inputs, latest }: Report,
  only: Workload | undefined,
  full: readonly WorkloadFinding[],
): string[] {
  if (!only) return seenInLines(latest ?? []);
  const helps = isGlimpse(inputs) || (only.verdict === 'unknown' && !full.length);
  if (!helps || isStated(only)) return [];
  const cited = full.flatMap(({ finding }) => (finding.rule === 'record-gap' ? [] : finding.evidence));
  return seenInLines(
    only.latest.filter(({ path, line }) => !cited.some((other) => other.path === path && other.line === line)),
  );
}
