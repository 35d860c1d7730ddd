import type { Capacity, Frame } from './frame.js';

/**
 * The number of available pods that a workload must not fall below. It follows the pods up to the floor, as after a
 * first deploy or a scale-up, so that only losing ground counts.
 */
export const raiseBar = (bar: number, available: number, floor: number): number =>
  Math.min(floor, Math.max(bar, available));

/** The floor that a workload is held to. */
export const promisedBy = ({ floor, likelyFloor }: Capacity): number => (floor ? (likelyFloor ?? floor.min) : 0);

/** Of a first frame under the floor: no update explains that, and no pod is on record to show whether it is starting. */
export const opensShortAtRest = ({ capacity: { from }, progress, condition }: Frame): boolean =>
  (from === 'status' || from === 'replica-sets') && progress?.settled === true && condition !== 'progressing';
