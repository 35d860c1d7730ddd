// Puts the API's records, from any number of files, into the order in which things happened.
import { compareText, flatten, groupBy } from '../../core/collections.js';
import { textOf } from '../../core/json.js';
import { type Observation, ofType } from '../../core/observation.js';
import { type Instant, byTime, compareTimes } from '../../core/time.js';
import type { EventFact, ObjectFact, RequestFact } from '../facts.js';
import { type ApiRecord, kindOf, nameOf } from './api-record.js';
import { SKEW, withBorrowedTimes, withRunningTime } from './clock.js';
import { distinctRequests, withScalesSettled } from './requests.js';
import { withResponses } from './responses.js';
import { sequence } from './sequence.js';

export type Ordered = Observation<ObjectFact | RequestFact | EventFact>;

/** Each version of each object, each request and each Event once. Observations that are not the API's are left out. */
export function order(observations: readonly Observation[]): Ordered[] {
  const records = flatten(filesByContent(withResponses(observations)).map(withBorrowedTimes));
  const together = sequence(records);
  const ordered = timesContradict(together)
    ? byTime([...groupBy(records, kindOf).values()].map((kind) => withRunningTime(sequence(kind))))
    : together;
  const writes = withScalesSettled(distinctRequests(withRunningTime(ordered)));
  const events = distinctEvents(observations.filter(ofType('event')));
  return events.length ? byTime<Ordered>([writes, events]) : writes;
}

/** The records of each file, with the files in an order that owes nothing to how they were given. */
function filesByContent(records: readonly ApiRecord[]): ApiRecord[][] {
  const compareContent = (a: readonly ApiRecord[], b: readonly ApiRecord[]): number => {
    const content = (record?: ApiRecord): string => (record ? textOf([record.line, record.at, record.fact]) : '');
    const differs = a.findIndex((record, index) => content(record) !== content(b[index]));
    return differs < 0 ? a.length - b.length : compareText(content(a[differs]), content(b[differs]));
  };
  return [...groupBy(records, ({ source }) => source).values()]
    .map((file) => file.sort((a, b) => a.record - b.record))
    .sort((a, b) => compareTimes(a[0]?.at ?? null, b[0]?.at ?? null) || compareContent(a, b));
}

/** Kinds may be kept in different etcd clusters, each of which counts resourceVersions by itself. */
function timesContradict(ordered: readonly ApiRecord[]): boolean {
  const names = new Set<string>();
  let latest: { at: Instant; kind: string } | undefined;
  for (const record of ordered) {
    const { at, fact } = record;
    if (fact.type !== 'object' || fact.basis !== 'stored' || fact.resourceVersion === null) continue;
    // The first that is heard of an object may be a write that changed nothing, and shows an old version.
    const isFirst = names.size < names.add(nameOf(record)).size;
    const changed = fact.verb === 'create' || (fact.verb !== 'seen' && !isFirst);
    if (!changed || !fact.timed || at === null) continue;
    if (!latest || at > latest.at) latest = { at, kind: fact.object.kind };
    else if (at + SKEW < latest.at && fact.object.kind !== latest.kind) return true;
  }
  return false;
}

/** A repeat updates the Event, so its highest count is its last word. */
function distinctEvents(events: readonly Observation<EventFact>[]): Observation<EventFact>[] {
  const compare = (a: Observation<EventFact>, b: Observation<EventFact>): number =>
    compareTimes(a.at, b.at) || compareText(a.fact.message, b.fact.message) || a.line - b.line;
  return [...groupBy(events, ({ at, fact }) => fact.uid ?? `${at} ${fact.message}`).values()]
    .flatMap((copies) => copies.sort((a, b) => b.fact.count - a.fact.count || compare(a, b)).slice(0, 1))
    .sort(compare);
}
