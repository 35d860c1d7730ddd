/**
 * The number of available pods that a workload must not fall below. It follows the pods up to the floor, as after a
 * first deploy or a scale-up, so that only losing ground counts.
 */
export const raiseBar = (bar: number, available: number, floor: number): number =>
  Math.min(floor, Math.max(bar, available));
