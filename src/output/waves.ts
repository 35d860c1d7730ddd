// A node drain takes pods from many workloads at once. That is one event, and gets one line.
import { type Instant, compareTimes, parseTime, secondsBetween } from '../core/time.js';
import type { WorkloadFinding } from './phrases.js';

/** Losses that follow each other this closely belong to one wave. */
const WAVE_SECONDS = 300;
const WAVE_WORKLOADS = 3;

const startOf = ({ finding }: WorkloadFinding): Instant | null => parseTime(finding.from);

export const workloadCount = (wave: readonly WorkloadFinding[]): number =>
  new Set(wave.map(({ workload }) => workload)).size;

/** The dips from outside that hit several workloads in the same minutes, each wave oldest first. */
export function wavesIn(findings: readonly WorkloadFinding[]): WorkloadFinding[][] {
  const losses = findings.filter(
    ({ finding }) =>
      finding.rule === 'availability-dip' &&
      finding.cause === 'external' &&
      finding.from !== null &&
      finding.ignored === null,
  );
  const waves: WorkloadFinding[][] = [];
  for (const loss of losses.sort((a, b) => compareTimes(startOf(a), startOf(b)))) {
    const wave = waves.at(-1);
    const last = wave?.at(-1);
    if (wave && last && secondsBetween(startOf(last), startOf(loss)) <= WAVE_SECONDS) wave.push(loss);
    else waves.push([loss]);
  }
  return waves.filter((wave) => workloadCount(wave) >= WAVE_WORKLOADS);
}
