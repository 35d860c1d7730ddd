import { type Range, UNKNOWN } from '../../domain/range.js';
import type { RolloutStatus } from '../../domain/rollout.js';
import { releases } from '../../domain/version.js';

/** What a status says of the release that wrote it, by the fields that it has. */
export function releasesOfStatus({ observedGeneration, phase, canary, conditions }: RolloutStatus): Range {
  if (conditions?.some(({ type }) => type === 'Healthy')) return releases('1.3');
  if (canary?.weights) return releases('1.1');
  if (phase) return releases('1.0');
  // A hash could by chance be all digits, but not a generation's few.
  if (observedGeneration)
    return /^\d{1,7}$/.test(String(observedGeneration)) ? releases('0.10') : releases(null, '0.9');
  return UNKNOWN;
}
