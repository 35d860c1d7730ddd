import { lookUp } from '../../core/collections.js';
import type { Analysis, RunChange } from '../../core/events.js';
import type { SourceRef } from '../../core/record.js';
import type { Instant } from '../../core/time.js';

const ENDED: Record<string, string> = {
  Successful: 'succeeded',
  Failed: 'failed',
  Inconclusive: 'was inconclusive',
  Error: 'could not be measured',
};

export function analysisEvent(analysis: Omit<Analysis, 'type' | 'text'>): Analysis {
  const { level, run, metric, phase, detail } = analysis;
  const what = { run: `analysis ${run}`, metric, measurement: `a measurement of ${metric}` }[level];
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
