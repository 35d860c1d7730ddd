// A collector that delivers at least once sends a batch again. Equal lines are common, so a copy is known by a line
// that cannot recur: a sync's duration is logged to the nanosecond.
import { textOf } from '../../../core/json.js';
import type { SyncLine } from './syncs.js';

const isSameLine = (a: SyncLine | undefined, b: SyncLine | undefined): boolean =>
  a !== undefined && b !== undefined && a.at === b.at && textOf(a.fact) === textOf(b.fact);

/** The pairs of lines that close one and the same sync. */
function twinsIn(lines: readonly SyncLine[]): [first: SyncLine, copy: SyncLine][] {
  const ends = new Map<number, SyncLine>();
  const twins: [SyncLine, SyncLine][] = [];
  for (const line of lines) {
    if (line.fact.type !== 'sync-end' || Number.isInteger(line.fact.ms)) continue;
    const first = ends.get(line.fact.ms);
    if (first?.source === line.source && first.at === line.at) twins.push([first, line]);
    else ends.set(line.fact.ms, line);
  }
  return twins;
}

/** Drops each run that repeats an earlier one, line for line, round such a pair. A marker stays in its place. */
export function withoutResent(lines: readonly SyncLine[]): readonly SyncLine[] {
  const twins = twinsIn(lines);
  if (!twins.length) return lines;

  const byPlace = new Map(lines.map((line) => [`${line.source}:${line.record}`, line]));
  const positions = new Map(lines.map((line, i) => [line, i]));
  const copies = new Set<SyncLine>();
  const marked = new Set<SyncLine>();
  for (const [first, copy] of twins) {
    if (copies.has(copy)) continue;
    marked.add(copy);
    const distance = copy.record - first.record;
    for (const direction of [-1, 1]) {
      for (let i = positions.get(copy) as number; i >= 0 && i < lines.length; i += direction) {
        const line = lines[i] as SyncLine;
        const original = byPlace.get(`${line.source}:${line.record - distance}`);
        if (!isSameLine(original, line) || copies.has(original as SyncLine)) break;
        copies.add(line);
      }
    }
  }
  return lines
    .filter((line) => marked.has(line) || !copies.has(line))
    .map((line) => (marked.has(line) ? { ...line, fact: { type: 'marker', marker: 'resent' } } : line));
}
