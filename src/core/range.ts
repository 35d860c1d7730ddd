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
  const min = Math.max(a.min, b.min);
  const max = Math.min(a.max, b.max);
  return min <= max ? { min, max } : null;
}

/** The narrowest range that holds all the values. */
export function spanOf(values: readonly number[]): Range {
  const min = values.reduce((least, value) => Math.min(least, value), Infinity);
  const max = values.reduce((most, value) => Math.max(most, value), -Infinity);
  return min <= max ? { min, max } : UNKNOWN;
}
