// One subject's observations, column by column: half the size of as many objects, and quick to write out.
import { deserialize, serialize } from 'node:v8';
import { remembered } from '../domain/collections.js';
import type { Fact, Observation } from '../domain/observation.js';
import type { Instant } from '../domain/time.js';

export interface Shelf {
  /** The source, line and record of each in turn. */
  places: number[];
  times: (Instant | null)[];
  facts: Fact[];
}

export const emptyShelf = (): Shelf => ({ places: [], times: [], facts: [] });

export function shelve({ places, times, facts }: Shelf, { source, line, record, at, fact }: Observation): void {
  places.push(source, line, record);
  times.push(at);
  facts.push(fact);
}

export const observationsOn = ({ places, times, facts }: Shelf, subject: string): Observation[] =>
  facts.map((fact, i) => ({
    source: places[3 * i] as number,
    line: places[3 * i + 1] as number,
    record: places[3 * i + 2] as number,
    subject,
    at: times[i] ?? null,
    fact,
  }));

export const packed = (shelf: Shelf): Buffer => serialize(shelf);

/** V8 keeps one copy of each word that has been a key, and compares such words by address. */
const interned = remembered((word: string) => Object.keys({ [word]: true })[0]);

/** Reading back gives each fact its own copy of every word and time, which takes room and is slow to compare. */
export function unpacked(bytes: Buffer): Shelf {
  const shelf = deserialize(bytes) as Shelf;
  const { times, facts } = shelf;
  facts.forEach((fact, i) => {
    if (times[i] === times[i - 1]) times[i] = times[i - 1] ?? null;
    fact.type = interned(fact.type) as never;
    if (fact.type === 'sign') fact.sign = interned(fact.sign) as never;
  });
  return shelf;
}
