// A name outlives its objects: each time one is deleted and made again, it has a new uid.
import { flatten, groupBy } from '../../core/collections.js';
import { type ObjectVersion, compareResourceVersions, refuse } from './api-record.js';
import { follows, versionHistory } from './version-history.js';

/** The histories of all the objects that bore one name, one after another. `records` are in the order of their files. */
export function incarnations(records: readonly ObjectVersion[]): ObjectVersion[] {
  const byUid = groupBy(withNamesTaken(records), ({ fact }) => fact.object.uid);
  const all = [...byUid.values()].map(versionHistory);
  // Of some, only an attempt to create is known, and then the files' order is all there is to go by.
  if (all.every((incarnation) => firstStored(incarnation) !== null))
    all.sort((a, b) => compareResourceVersions(firstStored(a), firstStored(b)));
  return flatten(all);
}

const firstStored = (incarnation: readonly ObjectVersion[]): bigint | null =>
  incarnation.find(({ fact }) => fact.resourceVersion !== null)?.fact.resourceVersion ?? null;

/** A mutating webhook sees a new object before it has a uid; the next record tells which it got. */
export function withUids(records: readonly ObjectVersion[]): ObjectVersion[] {
  let uid: string | null = null;
  const backwards = records.toReversed().map((record) => {
    const { fact } = record;
    uid = fact.object.uid ?? uid;
    return uid === fact.object.uid ? record : { ...record, fact: { ...fact, object: { ...fact.object, uid } } };
  });
  return backwards.reverse();
}

/** A creation is admitted before storage finds that another object, seen before and after it, has the name. */
function withNamesTaken(records: readonly ObjectVersion[]): ObjectVersion[] {
  const exists = ({ fact }: ObjectVersion): boolean => fact.verb !== 'create' || fact.basis === 'stored';
  const real = records.filter(exists);
  if (real.length === records.length) return real;
  const uids = new Set(real.map(({ fact }) => fact.object.uid));
  let passed = 0;
  return records.map((record) => {
    if (exists(record)) passed++;
    const before = real[passed - 1];
    const after = real[passed];
    if (uids.has(record.fact.object.uid) || !before || !after) return record;
    const taken = before.fact.object.uid === after.fact.object.uid && follows(record, before) && follows(after, record);
    return taken ? refuse(record) : record;
  });
}
