/** What the evidence allows a number to be, inclusive. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

export const UNKNOWN: Range = { min: 0, max: Infinity };

export const exactly = (value: number): Range => ({ min: value, max: value });

export const exactValue = ({ min, max }: Range): number | null => (min === max ? min : null);

/** Null if the two have nothing in common. */
export function intersect(a: Range, b: Range): Range | null {
  const [min, max] = [Math.max(a.min, b.min), Math.min(a.max, b.max)];
  return min <= max ? { min, max } : null;
}

/** The narrowest range that holds all the values. */
export function spanOf(values: Iterable<number>): Range {
  let [min, max] = [Infinity, -Infinity];
  for (const value of values) [min, max] = [Math.min(min, value), Math.max(max, value)];
  return min <= max ? { min, max } : UNKNOWN;
}
