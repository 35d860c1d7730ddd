// A name outlives its objects: each time one is deleted and made again, it has a new uid.
import { groupBy } from '../../domain/collections.js';
import { compareResourceVersions, follows, lineage, refuse, type Version } from './lineage.js';

/** The lineages of all the objects that bore one name, one after another. `records` are in the order of their files. */
export function lives(records: readonly Version[]): Version[] {
  const byUid = [...groupBy(withUids(records), ({ fact }) => fact.object.uid).values()];
  const all = byUid.map((own) => lineage(nameWasTaken(own, byUid) ? own.map(refuse) : own));
  // Of some, only an attempt to create is known, and then the files' order is all there is to go by.
  if (all.every((life) => firstStored(life) !== null))
    all.sort((a, b) => compareResourceVersions(firstStored(a), firstStored(b)));
  return all.flat();
}

const firstStored = (life: readonly Version[]): bigint | null =>
  life.find(({ fact }) => fact.resourceVersion !== null)?.fact.resourceVersion ?? null;

/** A mutating webhook sees a new object before it has a uid; the next record tells which it got. */
function withUids(records: readonly Version[]): Version[] {
  let uid: string | null = null;
  const backwards = records.toReversed().map((record) => {
    const { fact } = record;
    uid = fact.object.uid ?? uid;
    return uid === fact.object.uid ? record : { ...record, fact: { ...fact, object: { ...fact.object, uid } } };
  });
  return backwards.reverse();
}

/** A creation is admitted before storage finds that another object, seen before and after it, has the name. */
function nameWasTaken(own: readonly Version[], everyUid: readonly Version[][]): boolean {
  const amid = (creation: Version, other: readonly Version[]): boolean =>
    other !== own && other.some((each) => follows(creation, each)) && other.some((each) => follows(each, creation));
  return own.every(
    (each) =>
      each.fact.verb === 'create' && each.fact.basis !== 'stored' && everyUid.some((other) => amid(each, other)),
  );
}
