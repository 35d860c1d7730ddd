// The order that resourceVersions give, with the records that have none fitted in.
import { flatten, groupBy, once } from '../../core/collections.js';
import { type Instant, compareTimes, later, wholeSecond } from '../../core/time.js';
import {
  type ApiRecord,
  type ObjectVersion,
  compareResourceVersions,
  isRequest,
  isVersion,
  nameOf,
  refuse,
} from './api-record.js';
import { incarnations, withUids } from './incarnations.js';
import { placeOf } from './responses.js';
import { isUnnumbered, numbered, withStatusKept } from './unnumbered.js';
import { witnesses } from './witnesses.js';

/** Where a record stands among those of other objects. */
interface Position {
  /** The cluster had reached this resourceVersion. */
  reached: bigint | null;
  /** Its place when the files are laid end to end, or one of the two below. */
  index: number;
}

/** The request that made the version, and the version itself. */
const CAUSE = -2;
const VERSION = -1;
const START: Position = { reached: null, index: CAUSE };

interface Positioned {
  record: ApiRecord;
  position: Position;
}

const comparePositions = (a: Position, b: Position): number =>
  compareResourceVersions(a.reached, b.reached) || a.index - b.index;

/** `records` are file after file, each file in its own order. */
export function sequence(records: readonly ApiRecord[]): ApiRecord[] {
  const versions = records.filter(isVersion);
  const byName = [...groupBy(versions, nameOf).values()].map((own) => numbered(withUids(own)));
  const histories = byName.map((own) => incarnations(own.filter((version) => !isUnnumbered(version))));
  // Only records without a resourceVersion need these.
  const inFile = once(() => positionsIn(records, flatten(histories)));
  const wouldShow = once(() => witnesses(versions));
  const place = (record: ApiRecord): Positioned => {
    const { type, basis, resourceVersion: reached } = record.fact;
    if (basis === 'stored' && reached !== null)
      return { record, position: { reached, index: type === 'request' ? CAUSE : VERSION } };
    const position = inFile()(record);
    const missed = basis === 'attempted' && isVersion(record) && wouldShow()(record, position.reached);
    return { record: missed ? refuse(record) : record, position };
  };

  const requests = records.filter(isRequest);
  const fixed = flatten(histories.map((history) => inHistoryOrder(history.map(place))))
    .concat(requests.filter((request) => !isUnnumbered(request)).map(place))
    .sort((a, b) => comparePositions(a.position, b.position));
  const loose = flatten<ApiRecord>([...byName, requests])
    .filter(isUnnumbered)
    .sort((a, b) => compareTimes(a.at, b.at));
  return loose.length ? withStatusKept(fitIn(loose.map(place), fixed)) : fixed.map(({ record }) => record);
}

/** A review has no resourceVersion of its own, but it came after all those that its file has shown or made so far. */
function positionsIn(
  records: readonly ApiRecord[],
  settled: readonly ObjectVersion[],
): (record: ApiRecord) => Position {
  const confirmed = settled.filter(({ fact }) => fact.basis === 'stored' && fact.review !== null);
  const made = new Map(confirmed.map((version) => [placeOf(version), version.fact.resourceVersion]));
  const positions = new Map<string, Position>();
  let reached: bigint | null = null;
  records.forEach((record, index) => {
    const own = made.get(placeOf(record)) ?? record.fact.resourceVersion;
    if (record.source !== records[index - 1]?.source || compareResourceVersions(own, reached) > 0) reached = own;
    positions.set(placeOf(record), { reached, index });
  });
  return (record) => positions.get(placeOf(record)) ?? START;
}

/** An attempt stays between the version that it would replace and the next. */
function inHistoryOrder(history: readonly Positioned[]): Positioned[] {
  let next: bigint | null = null;
  const capped = history.toReversed().map(({ record, position }) => {
    if (position.index === VERSION) next = position.reached;
    else if (next !== null && compareResourceVersions(position.reached, next) >= 0)
      return { record, position: { reached: next, index: CAUSE } };
    return { record, position };
  });
  let last = START;
  return capped.reverse().map(({ record, position }) => {
    if (comparePositions(position, last) > 0) last = position;
    return { record, position: last };
  });
}

/** Each loose record goes where its time says, as far as its place in its own file allows. */
function fitIn(loose: readonly Positioned[], fixed: readonly Positioned[]): ApiRecord[] {
  const ordered: ApiRecord[] = [];
  let taken = 0;
  let stamp: Instant | null = null;
  for (const { record, position } of fixed) {
    if (!record.fact.timed) stamp = later(stamp, record.at);
    const precedes = ({ record: { source, record: number, at }, position: after }: Positioned): boolean => {
      if (comparePositions(after, position) > 0) return false;
      if (source === record.source) return number < record.record;
      // A stamp is cut to the second.
      return record.fact.timed ? compareTimes(at, record.at) <= 0 : compareTimes(at && wholeSecond(at), stamp) <= 0;
    };
    for (let next = loose[taken]; next && precedes(next); next = loose[++taken]) ordered.push(next.record);
    ordered.push(record);
  }
  return [...ordered, ...loose.slice(taken).map(({ record }) => record)];
}
