import { sum } from '../../../core/collections.js';
import type { Range } from '../../../core/range.js';

/** The intervals of a list such as `1,3-5,7`; null unless it is well formed and ascending. */
export function parseIndexes(list = ''): Range[] | null {
  const intervals: Range[] = [];
  for (const item of list ? list.split(',') : []) {
    const match = /^(\d+)(?:-(\d+))?$/.exec(item);
    if (!match) return null;
    const min = Number(match[1]);
    const max = Number(match[2] ?? match[1]);
    if (max < min || min <= (intervals.at(-1)?.max ?? -1)) return null;
    intervals.push({ min, max });
  }
  return intervals;
}

export const countIndexes = (list?: string): number => sum(parseIndexes(list) ?? [], ({ min, max }) => max - min + 1);

/** Each list is ascending, so any overlap is between the two. */
export const overlap = (a: readonly Range[], b: readonly Range[]): boolean =>
  [...a, ...b].sort((x, y) => x.min - y.min).some(({ min }, index, all) => min <= (all[index - 1]?.max ?? -1));
