import { compareText, groupBy, uniqueBy } from '../../../core/collections.js';
import type { Observation } from '../../../core/observation.js';
import { compareTimes } from '../../../core/time.js';
import type { TimelineRow } from '../facts.js';

interface RankedRow {
  row: Observation<TimelineRow>;
  /** Its turn among the rows that its source has for that instant. */
  turn: number;
  content: string;
}

/** By time. Rows of one instant keep the order of their file, and a row that several files have counts once. */
export function orderRows(rows: readonly Observation<TimelineRow>[]): Observation<TimelineRow>[] {
  const placed = [...groupBy(rows, ({ source }) => source).values()].flatMap(place);
  placed.sort((a, b) => compareTimes(a.row.at, b.row.at) || a.turn - b.turn || compareText(a.content, b.content));
  return uniqueBy(placed, ({ content }) => content).map(({ row }) => row);
}

function place(source: Observation<TimelineRow>[]): RankedRow[] {
  const written = source.toSorted((a, b) => a.record - b.record);
  const newestFirst = compareTimes(written[0]?.at ?? null, written.at(-1)?.at ?? null) > 0;
  const seen = new Map<string, number>();
  return [...groupBy(newestFirst ? written.reverse() : written, ({ at }) => at).values()].flatMap((instant) =>
    instant.map((row, turn) => {
      const text = `${row.at} ${JSON.stringify(row.fact)}`;
      const repeat = (seen.get(text) ?? 0) + 1;
      seen.set(text, repeat);
      return { row, turn, content: `${text} ${repeat}` };
    }),
  );
}
