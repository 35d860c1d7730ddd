// An audit log at Request level shows what was sent, and not the resourceVersion that it got.
import { groupBy, uniqueBy } from '../../core/collections.js';
import { textOf } from '../../core/json.js';
import { compareTimes, later } from '../../core/time.js';
import type { WorkloadObject } from '../objects.js';
import { templateDigest } from '../template.js';
import { type ApiRecord, type ObjectVersion, compareResourceVersions, isVersion, nameOf } from './api-record.js';
import { SKEW } from './clock.js';
import { SET_BY_SERVER } from './version-history.js';

/** Only its time places it among the records of other files. */
export const isUnnumbered = ({ fact }: ApiRecord): boolean =>
  fact.resourceVersion === null && fact.timed && fact.review === null && fact.basis !== 'attempted';

const contentOf = ({ fact: { object } }: ObjectVersion): string =>
  'spec' in object ? templateDigest({ ...object, ...SET_BY_SERVER }) : textOf({ ...object, ...SET_BY_SERVER });

/** Of one name. A write takes the number of the version with its content; amid a watch, one that has none is left out. */
export function numbered(versions: readonly ObjectVersion[]): ObjectVersion[] {
  const sent = uniqueBy(versions.filter(isUnnumbered), ({ at }) => at).sort((a, b) => compareTimes(a.at, b.at));
  if (!sent.length) return [...versions];
  const others = versions.filter((version) => !isUnnumbered(version));
  const sources = new Set(versions.filter(isUnnumbered).map(({ source }) => source));
  const watched = others
    .filter(({ source, fact }) => fact.basis === 'stored' && !sources.has(source))
    .sort((a, b) => compareResourceVersions(a.fact.resourceVersion, b.fact.resourceVersion));
  const changes = watched.filter(({ fact }) => fact.verb !== 'seen');
  const from = changes[0]?.at ?? null;
  const to = changes.map(({ at }) => at).reduce(later, null);

  // A creation is sent without its defaults.
  const keyOf = (version: ObjectVersion): string =>
    version.fact.verb === 'create' ? `create ${version.fact.object.uid}` : contentOf(version);
  const candidates = groupBy(uniqueBy(changes, ({ fact }) => fact.resourceVersion).reverse(), keyOf);
  const placed = sent.flatMap((write) => {
    const made = candidates.get(keyOf(write))?.pop()?.fact;
    if (made) return { ...write, fact: { ...write.fact, object: made.object, resourceVersion: made.resourceVersion } };
    const amid = to !== null && compareTimes(write.at, from) >= 0 && compareTimes(write.at, to + SKEW) <= 0;
    return amid ? [] : write;
  });
  return [...others, ...placed];
}

/** The server ignores the status in what is sent to the workload itself, and a client often leaves it out. */
export function withStatusKept(ordered: readonly ApiRecord[]): ApiRecord[] {
  const statuses = new Map<string, WorkloadObject['status']>();
  return ordered.map((record) => {
    if (!isVersion(record) || record.fact.basis === 'refused') return record;
    const { object, verb, subresource } = record.fact;
    if (!('spec' in object)) return record;
    const blank = Object.values(object.status).every((value) => value === undefined);
    const lost = blank && isUnnumbered(record) && verb === 'update' && !subresource;
    const status = lost ? statuses.get(nameOf(record)) : undefined;
    if (status) return { ...record, fact: { ...record.fact, object: { ...object, status } as WorkloadObject } };
    statuses.set(nameOf(record), object.status);
    return record;
  });
}
