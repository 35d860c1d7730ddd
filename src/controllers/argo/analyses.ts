import { lookUp } from '../../core/collections.js';
import type { Analysis, RunChange } from '../../core/events.js';
import type { SourceRef } from '../../core/record.js';
import type { Instant } from '../../core/time.js';
import type { LogFact } from './log/facts.js';

const ENDED: Record<string, string> = {
  Successful: 'succeeded',
  Failed: 'failed',
  Inconclusive: 'was inconclusive',
  Error: 'could not be measured',
};

export function analysisEvent(analysis: Omit<Analysis, 'type' | 'text'>): Analysis {
  const { level, run, metric, phase, detail, value } = analysis;
  if (level === 'measurement' && phase === 'Error')
    return { ...analysis, type: 'analysis', text: `the ${metric} query failed${detail ? `: ${detail}` : ''}` };
  const what = { run: `analysis ${run}`, metric, measurement: `a measurement of ${metric}` }[level];
  return {
    ...analysis,
    type: 'analysis',
    text: `${what} ${lookUp(ENDED, phase) ?? `is ${phase}`}${value ? ` with ${value}` : ''}${detail ? ` (${detail})` : ''}`,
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

/** One of a run's own lines in words that name the run; null if it gives no result. */
export function resultInWords(fact: LogFact, run: string): string | null {
  if (fact.type !== 'run-ended' && fact.type !== 'metric-ended' && fact.type !== 'measured') return null;
  const result = lookUp(ENDED, fact.phase) ?? `is ${fact.phase}`;
  if (fact.type === 'run-ended') return `analysis ${run} ${result}`;
  if (fact.type === 'metric-ended') return `metric ${fact.metric} of analysis ${run} ${result}`;
  if (fact.error) return `the ${fact.metric} query of analysis ${run} failed: ${fact.error}`;
  return `a measurement of ${fact.metric} in analysis ${run} ${result}`;
}
