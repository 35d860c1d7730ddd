// One object's versions in order, and what became of each attempt to write it.
import { groupBy } from '../../core/collections.js';
import { sameJson } from '../../core/same-json.js';
import { compareTimes, later } from '../../core/time.js';
import { seen } from '../facts.js';
import type { ApiObject } from '../objects.js';
import { type ObjectVersion, compareResourceVersions, refuse } from './api-record.js';

/** The server sets these between admission and storage. */
export const SET_BY_SERVER = { uid: null, generation: null, createdAt: null };

const sameContent = (a: ApiObject, b: ApiObject): boolean =>
  sameJson({ ...a, ...SET_BY_SERVER }, { ...b, ...SET_BY_SERVER });

const sameWrite = ({ fact: a }: ObjectVersion, { fact: b }: ObjectVersion): boolean =>
  a.verb === b.verb && a.subresource === b.subresource && sameContent(a.object, b.object);

const isStored = ({ fact }: ObjectVersion): boolean => fact.basis === 'stored';
const isRefused = ({ fact }: ObjectVersion): boolean => fact.basis === 'refused';
const isDeletion = ({ fact }: ObjectVersion): boolean => fact.verb === 'delete';

/** The stored version that a review shows as its `oldObject`. */
function oldVersion(review: ObjectVersion): ObjectVersion[] {
  const { old, oldAt, resourceVersion } = review.fact;
  return old && !isStored(review) ? [{ ...review, at: oldAt, fact: seen(old, resourceVersion) }] : [];
}

/** Several records of one stored version, as one. A write that changes nothing shows it again, so the earliest counts. */
function merged(copies: readonly ObjectVersion[]): ObjectVersion | undefined {
  if (copies.length < 2) return copies[0];
  const worth = ({ fact }: ObjectVersion): number =>
    (fact.verb === 'seen' ? 0 : 2 + 2 * Number(Boolean(fact.actor))) + Number(fact.timed);
  const ranked = copies.toSorted((a, b) => worth(b) - worth(a) || (a.fact.timed ? compareTimes(a.at, b.at) : 0));
  const [best] = ranked as [ObjectVersion];
  const { at, fact } = ranked.find(({ fact }) => fact.timed && fact.verb !== 'seen') ?? best;
  const managers = ranked.find(({ fact }) => fact.managers)?.fact.managers;
  const verb = copies.some(isDeletion) ? 'delete' : best.fact.verb;
  return { ...best, at, fact: { ...best.fact, verb, timed: fact.timed, ...(managers && { managers }) } };
}

/** The writes that left an object at one resourceVersion: a deletion may show the last version again. */
function storedWrites(copies: readonly ObjectVersion[]): ObjectVersion[] {
  const deletions = copies.filter(isDeletion);
  const others = copies.filter((each) => !isDeletion(each));
  // What a watch calls a change to a terminating object, an audit log calls a deletion.
  const same = others.every(({ fact }) => fact.object.deleting && fact.actor === null);
  return (same ? [copies] : [others, deletions]).flatMap((group) => merged(group) ?? []);
}

/**
 * `records` are those of one uid, in the order of their files. The result has each stored version once, by
 * resourceVersion, and after it the attempts to replace it. An attempt that was stored stands for the version it made.
 */
export function versionHistory(records: readonly ObjectVersion[]): ObjectVersion[] {
  const all = records.some(({ fact }) => fact.old)
    ? records.flatMap((record) => [...oldVersion(record), record])
    : [...records];
  // Records that were written by hand or stripped have only their position to go by.
  if (all.some(({ fact }) => fact.resourceVersion === null && fact.verb !== 'create')) return all;

  const byVersion = [...groupBy(all, ({ fact }) => fact.resourceVersion)];
  byVersion.sort(([a], [b]) => compareResourceVersions(a, b));
  const ordered: ObjectVersion[] = [];
  let attempts: ObjectVersion[] = [];
  for (const [, group] of byVersion) {
    // Most versions are on record once, and as stored.
    if (!attempts.length && group.length === 1 && group.every(isStored)) {
      ordered.push(...group);
      continue;
    }
    const [next, ...rest] = storedWrites(group.filter(isStored));
    for (const version of [...settle(attempts, next), ...rest]) ordered.push(version);
    attempts = group.filter((each) => !isStored(each));
  }
  return [...ordered, ...settle(attempts, undefined)];
}

/** Rival attempts to replace one version, of which at most one was stored, and then the `next` known version. */
function settle(attempts: readonly ObjectVersion[], next: ObjectVersion | undefined): ObjectVersion[] {
  if (!attempts.length) return next ? [next] : [];
  const writes = copiesOfEachWrite(attempts);
  const open = attempts.filter((each) => !isRefused(each));
  const winner = next && (open.findLast((each) => wrote(each, next)) ?? open.find((each) => deleted(each, next)));
  if (next && winner)
    return [...writes.flatMap((copies) => (copies.includes(winner) ? [] : refuse(copies[0]))), confirmed(winner, next)];

  const lastOfFile = new Map(attempts.map((each) => [each.source, each]));
  const latest = attempts.filter(({ fact }) => fact.timed).sort((a, b) => compareTimes(b.at, a.at));
  const rivals = [...lastOfFile.values(), ...latest.slice(0, 1)];
  const judged = writes.map((copies) => {
    const [attempt] = copies;
    const overtaken = rivals.some((rival) => copies.every((copy) => follows(rival, copy)));
    const survived = isDeletion(attempt) && next?.fact.object.deleting === false;
    return overtaken || survived || copies.some(isRefused) ? refuse(attempt) : attempt;
  });
  return next ? [...judged, next] : judged;
}

const wrote = (attempt: ObjectVersion, next: ObjectVersion): boolean =>
  !isDeletion(attempt) && sameContent(attempt.fact.object, next.fact.object);

const deleted = (attempt: ObjectVersion, next: ObjectVersion): boolean =>
  isDeletion(attempt) &&
  (isDeletion(next) || (next.fact.object.deleting && (!attempt.fact.object.deleting || next.fact.verb !== 'seen')));

/** Copies lie close together. Looking no further back keeps a client that is refused all day from costing n². */
const RECENT_WRITES = 16;

/** Several webhooks, and retries, show one write more than once. */
function copiesOfEachWrite(attempts: readonly ObjectVersion[]): [ObjectVersion, ...ObjectVersion[]][] {
  const writes: [ObjectVersion, ...ObjectVersion[]][] = [];
  for (const attempt of attempts) {
    const copies = writes.slice(-RECENT_WRITES).find(([first]) => sameWrite(first, attempt));
    if (copies) copies.push(attempt);
    else writes.push([attempt]);
  }
  return writes;
}

/** Between files, only a record's own time proves an order. */
export const follows = (a: ObjectVersion, b: ObjectVersion): boolean =>
  a.source === b.source ? a.record > b.record : a.fact.timed && b.fact.timed && compareTimes(a.at, b.at) > 0;

function confirmed(attempt: ObjectVersion, stored: ObjectVersion): ObjectVersion {
  const { object, resourceVersion, verb, actor } = stored.fact;
  const { at, fact } = stored.fact.timed && verb !== 'seen' ? stored : attempt;
  return {
    ...attempt,
    // A deletion's stamp is only in the version that it made.
    at: isDeletion(attempt) && !fact.timed ? later(at, stored.at) : at,
    fact: {
      ...attempt.fact,
      object,
      resourceVersion,
      verb: verb === 'delete' ? verb : attempt.fact.verb,
      basis: 'stored',
      actor: actor ?? attempt.fact.actor,
      timed: fact.timed,
    },
  };
}
