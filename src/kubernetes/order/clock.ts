// Times for the records that have none of their own.
import { once, uniqueBy } from '../../core/collections.js';
import { type Instant, SECOND, compareTimes, later } from '../../core/time.js';
import { type ApiRecord, isVersion, nameOf } from './api-record.js';

/** By how much the clocks of a cluster, and the delays of its requests, may put true times out of order. */
export const SKEW = 60n * SECOND;

/** How many records later a controller's reaction may come. */
const NEARBY = 5;

const leavesNoStamp = ({ fact }: ApiRecord): boolean => fact.type === 'request' || fact.verb === 'delete';

/** A deletion, scale or eviction may end hours of silence, and is answered at once: the next stamp is the nearer. */
export function withBorrowedTimes(file: readonly ApiRecord[]): ApiRecord[] {
  let latest: Instant | null = null;
  return file.map((record, index) => {
    const { fact } = record;
    latest = later(latest, record.at);
    // Nothing need answer the last deletion of a terminating pod.
    if (fact.timed || fact.basis === 'stored' || !leavesNoStamp(record) || ('object' in fact && fact.object.deleting))
      return record;
    const stamped = file
      .slice(index + 1, index + 1 + NEARBY)
      .find((next) => !leavesNoStamp(next) && compareTimes(next.at, latest) >= 0);
    return stamped ? { ...record, at: stamped.at } : record;
  });
}

/** A stamp in an object is only a lower bound, so whatever came before it raises it, up to the next true time. */
export function withRunningTime(ordered: readonly ApiRecord[]): ApiRecord[] {
  let earliest: Instant | null = null;
  const limits = ordered
    .toReversed()
    .map(({ at, fact }) => {
      if (fact.timed && (earliest === null || compareTimes(at, earliest) < 0)) earliest = at;
      return earliest;
    })
    .reverse();

  const firsts = once(() => new Set(uniqueBy(ordered, nameOf)));
  // A write that changes nothing shows a version that was made before. An object's first is the likeliest to.
  const leewayOf = (record: ApiRecord): Instant =>
    isVersion(record) && record.fact.verb === 'update' && firsts().has(record) ? 2n * SECOND : SKEW;

  let latest: Instant | null = null;
  return ordered.map((record, index) => {
    const { at, fact } = record;
    const limit = limits[index] ?? null;
    // Each kind has a watch of its own, and a write was made before any later one arrived.
    if (fact.type === 'object' && fact.arrived && fact.timed) {
      latest = later(latest, limit);
      return { ...record, at: limit };
    }
    const belated = fact.timed && at !== null && limit !== null && at > limit && at > limit + leewayOf(record);
    latest = later(latest, belated ? null : at);
    if (fact.timed && !belated) return record;
    if (limit !== null && (latest === null ? belated : latest > limit)) latest = limit;
    return { ...record, at: latest, fact: belated ? { ...fact, timed: false } : fact };
  });
}
