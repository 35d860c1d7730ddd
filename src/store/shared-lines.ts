// Which lines of one second two files both hold. Where that is in doubt, a line is kept twice rather than lost.
import { alignRuns } from '../core/overlap.js';

/** One file's lines of a second, and whether the file begins or ends in it. */
export interface Piece<Line> {
  lines: readonly Line[];
  begins: boolean;
  ends: boolean;
}

/** Controllers repeat themselves: their recorded logs have runs of up to three lines twice in a row. */
const TELLING_LINES = 5;

/** The range of `incoming` that `stored` has too, or null. */
export function sharedLines<Line>(incoming: Piece<Line>, stored: Piece<Line>): [from: number, to: number] | null {
  const start = alignRuns(incoming.lines, stored.lines);
  if (start === null) return null;
  const range: [number, number] = [Math.max(start, 0), Math.min(start + stored.lines.length, incoming.lines.length)];
  const distinct = new Set(incoming.lines.slice(...range)).size;
  const isCut = (earlier: Piece<Line>, later: Piece<Line>): boolean => earlier.ends && later.begins;
  if (!isCut(incoming, stored) && !isCut(stored, incoming)) return range;
  const overlaps =
    (isCut(incoming, stored) && overlapsAtCut(incoming, stored, start, distinct)) ||
    (isCut(stored, incoming) && overlapsAtCut(stored, incoming, -start, distinct));
  return overlaps ? range : null;
}

/** One file ends in the second and the other begins in it, so it may just go on with lines that look the same. */
function overlapsAtCut<Line>(earlier: Piece<Line>, later: Piece<Line>, start: number, distinct: number): boolean {
  const reachesEnd = start + later.lines.length >= earlier.lines.length;
  if ((start < 0 && !earlier.begins) || (!reachesEnd && !later.ends)) return false;
  // `kubectl logs --since-time` gives the whole second again.
  return distinct >= (start === 0 && reachesEnd ? 2 : TELLING_LINES);
}
