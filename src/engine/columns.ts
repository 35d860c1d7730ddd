// One subject's observations, column by column: half the size of as many objects, and quick to write out.
import { deserialize, serialize } from 'node:v8';
import { memoize } from '../core/collections.js';
import type { Fact, Observation } from '../core/observation.js';
import type { Instant } from '../core/time.js';

export interface ObservationColumns {
  /** The source, line and record of each in turn. */
  places: number[];
  times: (Instant | null)[];
  facts: Fact[];
}

export const emptyColumns = (): ObservationColumns => ({ places: [], times: [], facts: [] });

export function append(
  { places, times, facts }: ObservationColumns,
  { source, line, record, at, fact }: Observation,
): void {
  places.push(source, line, record);
  times.push(at);
  facts.push(fact);
}

export const toObservations = ({ places, times, facts }: ObservationColumns, subject: string): Observation[] =>
  facts.map((fact, i) => ({
    source: places[3 * i] as number,
    line: places[3 * i + 1] as number,
    record: places[3 * i + 2] as number,
    subject,
    at: times[i] ?? null,
    fact,
  }));

export const packed = (columns: ObservationColumns): Buffer => serialize(columns);

/** V8 keeps one copy of each word that has been a key, and compares such words by address. */
const interned = memoize((word: string) => Object.keys({ [word]: true })[0]);

/** Reading back gives each fact its own copy of every word and time, which takes room and is slow to compare. */
export function unpacked(bytes: Buffer): ObservationColumns {
  const columns = deserialize(bytes) as ObservationColumns;
  const { times, facts } = columns;
  facts.forEach((fact, i) => {
    if (times[i] === times[i - 1]) times[i] = times[i - 1] ?? null;
    fact.type = interned(fact.type) as never;
    if (fact.type === 'marker') fact.marker = interned(fact.marker) as never;
  });
  return columns;
}

export const earliestIn = ({ times }: ObservationColumns): Instant | null =>
  times.reduce((least, at) => (least === null || (at !== null && at < least) ? at : least), null);
