// Puts log lines from several files, each perhaps newest first, into the order in which they were written.
import { compareText, groupBy } from './collections.js';
import { textOf } from './json.js';
import type { Fact } from './observation.js';
import { alignRuns } from './overlap.js';
import type { SourceRef } from './record.js';
import { type Instant, SECOND, compareTimes, later, wholeSecond } from './time.js';

/** All that ordering asks of a line. Its fact tells it from other lines, and may mark where a sync begins or ends. */
export interface Logged extends SourceRef {
  subject: string;
  at: Instant | null;
  fact: Fact | { type: 'text'; text: string };
}

const secondOf = ({ at }: Logged): Instant | null => (at === null ? null : wholeSecond(at));

const keyOf = ({ subject, fact }: Logged): string => subject + textOf(fact);

/** Above 0 if lines that share a time read forwards, and below 0 if backwards. */
export type LogDirection = (lines: readonly Logged[]) => number;

/** Threads log a moment out of turn. A longer step back is where another pod's log, or another file, was appended. */
function runsOf<L extends Logged>(lines: readonly L[]): L[][] {
  const runs: L[][] = [[]];
  let latest: Instant | null = null;
  for (const line of lines) {
    if (line.at !== null && latest !== null && line.at < latest - SECOND) runs.push([]);
    runs.at(-1)?.push(line);
    latest = line.at ?? latest;
  }
  return runs;
}

const startOf = (run: readonly Logged[]): Instant | null => run.find(({ at }) => at !== null)?.at ?? null;

/** One file's lines, oldest first. */
function orderFile<L extends Logged>(unordered: readonly L[], directionOf: LogDirection): L[] {
  const isSorted = unordered.every(({ record }, i) => i === 0 || record >= (unordered[i - 1] as L).record);
  const lines = isSorted ? unordered.slice() : unordered.toSorted((a, b) => a.record - b.record);
  let rises = 0;
  let falls = 0;
  for (let i = 1; i < lines.length; i++) {
    const before = lines[i - 1]?.at;
    const at = lines[i]?.at;
    if (!before || !at || before === at) continue;
    if (before < at) rises++;
    else falls++;
  }
  // Seconds can ascend while the lines within each descend, so the two directions are found separately.
  if ((directionOf(lines) || rises - falls) < 0) lines.reverse();
  else if (!falls) return lines;

  const fine = lines.filter(({ at }) => at !== null && at % SECOND).length > lines.length / 2;
  let time: Instant | null = null;
  return runsOf(lines)
    .sort((a, b) => compareTimes(startOf(a), startOf(b)) || compareTimes(a.at(-1)?.at ?? null, b.at(-1)?.at ?? null))
    .flat()
    .map((line) => {
      time = (fine ? line.at : secondOf(line)) ?? time;
      return { line, time };
    })
    .sort((a, b) => compareTimes(a.time, b.time))
    .map(({ line }) => line);
}

const isSubsequence = (part: readonly string[], whole: readonly string[]): boolean =>
  whole.reduce((matched, key) => matched + Number(key === part[matched]), 0) === part.length;

/** Where the longest end of `a` starts that is also the beginning of `b`. */
function firstOverlap(a: readonly string[], b: readonly string[]): number {
  const start = a.findIndex(
    (_, from) => a.length - from <= b.length && b.every((key, i) => (a[from + i] ?? key) === key),
  );
  return start < 0 ? a.length : start;
}

/** Two files' lines of one second. What they share is kept once, from the first. At a boundary, one file ends and the other begins. */
function joinPieces<L extends Logged>(first: L[], second: L[], atBoundary: boolean): L[] {
  const a = first.map(keyOf);
  const b = second.map(keyOf);
  // An extract of a log has its lines in order, with gaps. So, by chance, may the few lines on one side of a boundary.
  if (!atBoundary && isSubsequence(b, a)) return first;
  if (!atBoundary && isSubsequence(a, b)) return second;
  const start = atBoundary ? firstOverlap(a, b) : (alignRuns(a, b) ?? a.length);
  return [...second.slice(0, Math.max(0, -start)), ...first, ...second.slice(a.length - start)];
}

export function orderLog<L extends Logged>(lines: readonly L[], directionOf: LogDirection = () => 0): L[] {
  const isOneFile = lines.every(({ source }) => source === lines[0]?.source);
  const files = (isOneFile ? [lines] : [...groupBy(lines, ({ source }) => source).values()]).map((file) =>
    orderFile(file, directionOf),
  );
  if (files.length < 2) return files[0] ?? [];

  // Ties are broken by content, so that neither paths nor the order of arguments matter.
  const compare = (a: Logged[], b: Logged[], end: number): number =>
    compareTimes(a.at(end)?.at ?? null, b.at(end)?.at ?? null);
  const opening = (file: Logged[]): string => file.slice(0, 8).map(keyOf).join();
  files.sort(
    (a, b) => compare(a, b, 0) || compare(a, b, -1) || b.length - a.length || compareText(opening(a), opening(b)),
  );
  const seconds = new Map<Instant | null, L[]>();
  // The last second so far of the files that began before it.
  let reached: Instant | null = null;
  for (const file of files) {
    let second: Instant | null = null;
    const pieces = [
      ...groupBy(file, (line) => {
        second = secondOf(line) ?? second;
        return second;
      }),
    ];
    const times = pieces.flatMap(([time]) => time ?? []);
    const atBoundary = times.length > 1 && times[0] === reached ? reached : undefined;
    for (const [time, piece] of pieces) {
      const earlier = seconds.get(time);
      seconds.set(time, earlier ? joinPieces(earlier, piece, time === atBoundary) : piece);
    }
    if (times.length > 1) reached = later(reached, second);
  }
  return [...seconds].sort(([a], [b]) => compareTimes(a, b)).flatMap(([, piece]) => piece);
}
