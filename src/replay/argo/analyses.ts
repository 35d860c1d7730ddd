import type { Analysis } from '../../domain/happening.js';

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
    text: `${what} ${ENDED[phase] ?? `is ${phase}`}${detail ? ` (${detail})` : ''}`,
  };
}

export const hasEnded = (phase: string): boolean => Object.hasOwn(ENDED, phase);
