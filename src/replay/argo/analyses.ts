import { lookUp } from '../../domain/collections.js';
import type { Analysis, RunChange } from '../../domain/happening.js';
import type { SourceRef } from '../../domain/record.js';
import type { Instant } from '../../domain/time.js';

const ENDED: Record<string, string> = {
  Successful: 'succeeded',
  Failed: 'failed',
  Inconclusive: 'was inconclusive',
  Error: 'could not be measured',
};

/** `detail` is the limit that was passed, or the provider's error. */
export function analysisHappening({
  detail,
  ...analysis
}: Omit<Analysis, 'type' | 'text'> & { detail: string | null }): Analysis {
  const { level, run, metric, phase } = analysis;
  const what = level === 'run' ? `analysis ${run}` : level === 'metric' ? metric : `a measurement of ${metric}`;
  return {
    ...analysis,
    type: 'analysis',
    text: `${what} ${lookUp(ENDED, phase) ?? `is ${phase}`}${detail ? ` (${detail})` : ''}`,
  };
}

export const runChange = (change: RunChange['change'], run: string, ref: SourceRef, at: Instant | null): RunChange => ({
  type: 'run',
  change,
  run,
  ref,
  at,
  text: `analysis ${run} is ${change}`,
});

export const hasEnded = (phase: string): boolean => Object.hasOwn(ENDED, phase);
