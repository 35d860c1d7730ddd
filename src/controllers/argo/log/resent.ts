// A collector that delivers at least once sends a batch again. Equal lines are common, so a copy is known by a line
// that cannot recur.
import { textOf } from '../../../core/json.js';
import type { SyncLine } from './sync.js';

const isSameLine = (a: SyncLine | undefined, b: SyncLine | undefined): boolean =>
  a !== undefined && b !== undefined && a.at === b.at && textOf(a.fact) === textOf(b.fact);

/** A duration or a clock to the nanosecond, or the making of a ReplicaSet. Null for a line that may well come twice. */
function uniquePart({ fact }: SyncLine): number | bigint | string | null {
  if (fact.type === 'sync-end') return Number.isInteger(fact.ms * 1000) ? null : fact.ms;
  if (fact.type === 'sync-start' || fact.type === 'run-synced')
    return fact.clock && fact.clock % 1000n ? fact.clock : null;
  return fact.type === 'created' && fact.size === null ? fact.hash : null;
}

function twinsIn(lines: readonly SyncLine[]): [first: SyncLine, copy: SyncLine][] {
  const firsts = new Map<unknown, SyncLine>();
  const twins: [SyncLine, SyncLine][] = [];
  for (const line of lines) {
    const key = uniquePart(line);
    if (key === null) continue;
    const first = firsts.get(key);
    if (first?.source === line.source && first.at === line.at) twins.push([first, line]);
    else firsts.set(key, line);
  }
  return twins;
}

/** Drops each run that repeats an earlier one, line for line, round such a twin. A marker stays in its place. */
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
  const marker = (line: SyncLine): SyncLine => ({ ...line, fact: { type: 'marker', marker: 'resent' } });
  return lines
    .filter((line) => marked.has(line) || !copies.has(line))
    .map((line) => (marked.has(line) ? marker(line) : line));
}
