import { type Range, UNKNOWN } from '../../core/range.js';
import { releases } from '../../core/release.js';
import type { RolloutStatus } from './rollout.js';

const HEALTHY_CONDITION = releases('1.3');
const WEIGHTS = releases('1.1');
const PHASE = releases('1.0');
const COUNTED_GENERATION = releases('0.10');
const HASHED_GENERATION = releases(null, '0.9');

/** What a status says of the release that wrote it, by the fields that it has. */
export function releasesOfStatus({ observedGeneration, phase, canary, conditions }: RolloutStatus): Range {
  if (conditions?.some(({ type }) => type === 'Healthy')) return HEALTHY_CONDITION;
  if (canary?.weights) return WEIGHTS;
  if (phase) return PHASE;
  // A hash could by chance be all digits, but not a generation's few.
  if (observedGeneration) return /^\d{1,7}$/.test(String(observedGeneration)) ? COUNTED_GENERATION : HASHED_GENERATION;
  return UNKNOWN;
}
