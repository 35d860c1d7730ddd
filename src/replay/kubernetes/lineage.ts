// One object's versions in order, and what became of each attempt to write it.
import { groupBy } from '../../domain/collections.js';
import { type ObjectFact, seen } from '../../domain/kubernetes.js';
import type { ApiObject } from '../../domain/objects.js';
import type { Observation } from '../../domain/observation.js';
import { sameJson } from '../../domain/same-json.js';
import { compareTimes } from '../../domain/time.js';

export type Version = Observation<ObjectFact>;

/** For sorting; none, as for a creation, comes first. */
export const compareResourceVersions = (a: bigint | null, b: bigint | null): number => Number((a ?? -1n) - (b ?? -1n));

/** The server sets these between admission and storage. */
const SET_BY_SERVER = { uid: null, generation: null, createdAt: null };

const sameContent = (a: ApiObject, b: ApiObject): boolean =>
  sameJson({ ...a, ...SET_BY_SERVER }, { ...b, ...SET_BY_SERVER });

const sameWrite = ({ fact: a }: Version, { fact: b }: Version): boolean =>
  a.verb === b.verb && a.subresource === b.subresource && sameContent(a.object, b.object);

const isStored = ({ fact }: Version): boolean => fact.basis === 'stored';
const isRefused = ({ fact }: Version): boolean => fact.basis === 'refused';
export const refuse = (version: Version): Version => ({ ...version, fact: { ...version.fact, basis: 'refused' } });

/** The stored version that a review shows as its `oldObject`. */
function oldVersion(review: Version): Version[] {
  const { old, oldAt, resourceVersion } = review.fact;
  return old && !isStored(review) ? [{ ...review, at: oldAt, fact: seen(old, resourceVersion) }] : [];
}

/** Of several records of one stored version, the one that tells most about the write. */
function mostTelling(copies: readonly Version[]): Version | undefined {
  const worth = ({ fact }: Version): number => (fact.verb === 'seen' ? 0 : 2) + Number(fact.timed);
  return copies.toSorted((a, b) => worth(b) - worth(a))[0];
}

/**
 * `records` are those of one uid, in the order of their files. The result has each stored version once, by
 * resourceVersion, and after it the attempts to replace it. An attempt that was stored stands for the version it made.
 */
export function lineage(records: readonly Version[]): Version[] {
  const all = records.flatMap((record) => [...oldVersion(record), record]);
  // Records that were written by hand or stripped have only their position to go by.
  if (all.some(({ fact }) => fact.resourceVersion === null && fact.verb !== 'create')) return all;

  const byVersion = [...groupBy(all, ({ fact }) => fact.resourceVersion)];
  byVersion.sort(([a], [b]) => compareResourceVersions(a, b));
  const ordered: Version[] = [];
  let attempts: Version[] = [];
  for (const [, group] of byVersion) {
    const stored = group.filter(isStored);
    const version = mostTelling(stored.filter(({ fact }) => fact.verb !== 'delete'));
    const deletion = mostTelling(stored.filter(({ fact }) => fact.verb === 'delete'));
    ordered.push(...settle(attempts, version), ...(deletion ? [deletion] : []));
    attempts = group.filter((each) => !isStored(each));
  }
  return [...ordered, ...settle(attempts, undefined)];
}

/** Rival attempts to replace one version, of which at most one was stored, and then the `next` known version. */
function settle(attempts: readonly Version[], next: Version | undefined): Version[] {
  const winner = attempts.find(
    (each) =>
      next && !isRefused(each) && each.fact.verb !== 'delete' && sameContent(each.fact.object, next.fact.object),
  );
  if (next && winner)
    return [...distinct(attempts.filter((each) => !sameWrite(each, winner))).map(refuse), confirmed(winner, next)];

  const judged = distinct(attempts).map((attempt) => {
    const copies = attempts.filter((each) => sameWrite(each, attempt));
    const overtaken = attempts.some((rival) => copies.every((copy) => follows(rival, copy)));
    const survived = attempt.fact.verb === 'delete' && next?.fact.object.deleting === false;
    return overtaken || survived || copies.some(isRefused) ? refuse(attempt) : attempt;
  });
  return next ? [...judged, next] : judged;
}

/** Several webhooks, and retries, show one write more than once. */
const distinct = (attempts: readonly Version[]): Version[] =>
  attempts.filter((attempt, index) => attempts.findIndex((each) => sameWrite(each, attempt)) === index);

/** Between files, only a record's own time proves an order. */
export const follows = (a: Version, b: Version): boolean =>
  a.source === b.source ? a.record > b.record : a.fact.timed && b.fact.timed && compareTimes(a.at, b.at) > 0;

function confirmed(attempt: Version, stored: Version): Version {
  const { object, resourceVersion, verb } = stored.fact;
  const { at, fact } = stored.fact.timed && verb !== 'seen' ? stored : attempt;
  return { ...attempt, at, fact: { ...attempt.fact, object, resourceVersion, basis: 'stored', timed: fact.timed } };
}
