// The settings that a Canary's messages show. One step alone vouches for nothing: it may be the first of a list.
import { groupBy } from '../../core/collections.js';
import { type Instant, secondsBetween } from '../../core/time.js';
import type { CanaryAnalysis } from './canary.js';
import type { Message } from './facts.js';

/** The value that comes most often, if it comes twice. */
function repeated(values: readonly number[]): number | undefined {
  const [most] = [...groupBy(values, (value) => value).values()].sort((a, b) => b.length - a.length);
  return most?.[1];
}

export function inferAnalysis(messages: readonly Message[], known: CanaryAnalysis): CanaryAnalysis {
  const rises: number[] = [];
  const falls: number[] = [];
  const pauses: number[] = [];
  let { iterations } = known;
  let weight: number | null = null;
  let advancedAt: Instant | null = null;
  for (const {
    at,
    fact: { means },
  } of messages) {
    if (means.what === 'advanced' || means.what === 'iterated') {
      if (advancedAt !== null && at !== null) pauses.push(Math.round(secondsBetween(advancedAt, at)));
      advancedAt = at;
      iterations = means.what === 'iterated' ? means.of : undefined;
    }
    if (means.what === 'advanced' && weight !== null && means.weight > weight) rises.push(means.weight - weight);
    // The last part of the way back may be a shorter one.
    if (means.what === 'returned' && weight !== null && means.weight > 0) falls.push(weight - means.weight);
    if ('weight' in means) weight = means.weight;
    else if (['detected', 'restarted', 'analysing'].includes(means.what)) weight = 0;
  }
  return {
    iterations,
    stepWeight: repeated(rises) ?? known.stepWeight,
    stepWeightPromotion: repeated(falls) ?? known.stepWeightPromotion,
    interval: pauses.length ? `${pauses.reduce((a, b) => Math.min(a, b))}s` : known.interval,
  };
}
