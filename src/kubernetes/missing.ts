// The writes that the API's records show to be missing, or to have come without their result.
import { groupBy, once, sum } from '../core/collections.js';
import type { SourceNote } from '../core/events.js';
import { type Observation, ofType } from '../core/observation.js';
import { refOf } from '../core/record.js';
import { type Instant, SECOND, compareTimes, secondsBetween } from '../core/time.js';
import type { ObjectFact, RequestFact } from './facts.js';
import type { ApiObject, DeploymentStatus, ReplicaSet } from './objects.js';
import { SKEW } from './order/clock.js';

export interface Missing extends SourceNote {
  kind: string;
  name: string;
  /** `result`: the write is on record, without what it made. Of a lost write, `spec` if it changed that. */
  lacks: 'result' | 'spec' | 'write';
  /** From this place among the ordered records, the object may not be as they last showed it. */
  from: number;
  /** The place after the silence that it fell in, if it did. Any number of other writes may be missing there. */
  hole: number | null;
}

/** A write that is lost between records this close together is taken to be the only one. */
const SILENCE_SECONDS = 1;

/** A status may go on counting a pod this long after it is lost. */
export const LAG_SECONDS = 2;

/** For each file and kind, when it first and last shows a change. */
function spansOf(ordered: readonly Observation[]): { source: number; kind: string; from: Instant; to: Instant }[] {
  const changes = ordered.filter(ofType('object')).filter(({ fact }) => fact.verb !== 'seen');
  return [...groupBy(changes, ({ source, fact }) => `${source} ${fact.object.kind}`).values()].flatMap((own) => {
    const [first] = own;
    const last = own.at(-1);
    return first?.at && last?.at
      ? { source: first.source, kind: first.fact.object.kind, from: first.at, to: last.at }
      : [];
  });
}

/** Whether another file shows objects of that kind changing at the time of a record. */
export function shownElsewhere(ordered: readonly Observation[]): (record: Observation, kind: string) => boolean {
  const spans = once(() => spansOf(ordered));
  return ({ source, at }, kind) =>
    at !== null &&
    spans().some(
      (span) => span.source !== source && span.kind === kind && span.from - SKEW <= at && at <= span.to + SKEW,
    );
}

export const lacksResult = ({ action, basis, replicas, patch, changes }: RequestFact): boolean =>
  basis === 'stored' && (action === 'scale' ? replicas === null : action === 'write' && !patch && !changes);

/** An object as the records last showed it. What a request has changed since is null. */
interface Shown {
  index: number;
  uid: string | null;
  resourceVersion: bigint | null;
  generation: number | null;
  deleting: boolean;
}

type Breach = Pick<Missing, 'text' | 'lacks'>;

function brokenPromise(last: Shown, { object, verb, subresource, replaced, actor }: ObjectFact): Breach | null {
  const { kind, name, generation, deleting } = object;
  if (kind === 'Pod') {
    // A watch does not tell the deletion from other changes, and names no actor.
    const unasked = deleting && !last.deleting && actor?.startsWith('system:node:') && verb === 'update';
    return unasked ? { lacks: 'write', text: `the deletion of pod ${name} is missing` } : null;
  }
  if (deleting || verb !== 'update') return null;
  if (
    generation !== null &&
    last.generation !== null &&
    generation > last.generation + Number(subresource !== 'status')
  )
    return {
      lacks: 'spec',
      text: `the write that made generation ${last.generation + 1} of ${kind} ${name} is missing`,
    };
  return replaced && last.resourceVersion !== null && replaced > last.resourceVersion
    ? { lacks: 'write', text: `the write that made version ${replaced} of ${kind} ${name} is missing` }
    : null;
}

/** Give it each version. True of a status that has kept within its ReplicaSets' counts, and now rises past them. */
function trackCounts(): (object: ApiObject, at: Instant | null) => boolean {
  const replicaSets = new Map<string, ReplicaSet>();
  let lastFall: Instant | null = null;
  let stated: { available: number; covered: boolean } | undefined;
  return (object, at) => {
    if (object.kind === 'ReplicaSet') {
      if (object.available < (replicaSets.get(object.name)?.available ?? 0)) lastFall = at;
      replicaSets.set(object.name, object);
    }
    if (!('spec' in object) || !replicaSets.size || object.kind !== [...replicaSets.values()][0]?.owner?.kind)
      return false;
    const { replicas = 0, availableReplicas: available = 0 } = object.status as DeploymentStatus;
    const sets = [...replicaSets.values()];
    const isWithin = available <= sum(sets, (set) => set.available);
    const was = stated;
    stated = { available, covered: isWithin && replicas <= sum(sets, ({ pods }) => pods) };
    const lags = lastFall !== null && secondsBetween(lastFall, at) <= LAG_SECONDS;
    return was !== undefined && was.covered && available > was.available && !isWithin && !lags;
  };
}

/** `carried` are the objects as earlier records left them. */
export function missingWrites(ordered: readonly Observation[], carried: readonly ApiObject[]): Missing[] {
  const missing: Missing[] = [];
  const isEcho = shownElsewhere(ordered);
  const shown = new Map<string, Shown>(
    carried.map(({ kind, name, uid }) => [
      `${kind}/${name}`,
      { index: -1, uid, resourceVersion: null, generation: null, deleting: false },
    ]),
  );
  /** By file, the first creation of each kind: from then on it shows them. */
  const creations = new Map<string, Observation>();
  const silences: number[] = [];
  const outcounts = trackCounts();
  let lacksReplicaSets = false;

  /** The first place after `since` and up to `index` whose record passes the test, as all later ones do. */
  function placeOf(since: number, index: number, isLater: (record: Observation) => boolean): number {
    let place = index;
    while (place - 1 > since && isLater(ordered[place - 1] as Observation)) place--;
    return place;
  }

  function holeIn(from: number, to: number): number | null {
    const silence = silences.findLast((place) => place <= to) ?? -1;
    return silence >= from ? silence : null;
  }

  function placeLoss(last: Shown, index: number, { replaced }: ObjectFact): Pick<Missing, 'from' | 'hole'> {
    if (replaced) {
      const from = placeOf(
        last.index,
        index,
        ({ fact }) => fact.type !== 'object' || (fact.resourceVersion ?? replaced) >= replaced,
      );
      // Requests have no number to place them by, so the write may lie after any of those that follow.
      let end = from;
      while (ordered[end]?.fact.type !== 'object') end++;
      return { from, hole: holeIn(from, end) };
    }
    return { from: last.index + 1, hole: holeIn(last.index + 1, index) };
  }

  function lostCreation(
    record: Observation<ObjectFact>,
    index: number,
  ): Pick<Missing, 'text' | 'lacks' | 'from' | 'hole'> | null {
    const { kind, name, createdAt } = record.fact.object;
    const since = creations.get(`${record.source} ${kind}`)?.at ?? null;
    const owned = kind === 'Pod' || kind === 'ReplicaSet';
    if (!owned || record.fact.verb !== 'update' || since === null || createdAt === null || createdAt <= since + SECOND)
      return null;
    const from = placeOf(-1, index, ({ at }) => compareTimes(at, createdAt) >= 0);
    const until = placeOf(from - 1, index, ({ at }) => compareTimes(at, createdAt + SECOND) >= 0);
    // A pod's stamp is too coarse to tell, and a hole that took its creation took a write to its owner too.
    const hole = kind === 'Pod' ? null : holeIn(from, until);
    return { lacks: 'spec', text: `the creation of ${kind} ${name} is missing`, from, hole };
  }

  for (const [index, record] of ordered.entries()) {
    const { fact, at } = record;
    if (secondsBetween(ordered[index - 1]?.at ?? null, at) >= SILENCE_SECONDS) silences.push(index);
    if ((fact.type !== 'object' && fact.type !== 'request') || fact.basis === 'refused') continue;
    const { kind, name } = fact.type === 'object' ? fact.object : fact;
    const key = `${kind}/${name}`;
    const last = shown.get(key);
    const where = { kind, name, ref: refOf(record), at };
    if (fact.type === 'request') {
      const deleting = last?.deleting === true || fact.action === 'delete' || fact.action === 'evict';
      shown.set(key, {
        index,
        uid: last?.uid ?? null,
        resourceVersion: fact.resourceVersion,
        generation: null,
        deleting,
      });
      lacksReplicaSets ||= kind === 'ReplicaSet' && lacksResult(fact);
      if (lacksResult(fact) && !isEcho(record, kind))
        missing.push({
          ...where,
          lacks: 'result',
          text: `a write to ${kind} ${name} has no body`,
          from: index,
          hole: null,
        });
      continue;
    }
    const { object, verb, basis, resourceVersion, review } = fact;
    const isOutcounting = outcounts(object, at) && !lacksReplicaSets;
    // A review shows the version that it replaces, so nothing that it needs can be missing.
    const isNumbered = basis === 'stored' && resourceVersion !== null;
    if (isNumbered && review === null) {
      const broken = last?.uid === object.uid && brokenPromise(last, fact);
      const lost = last
        ? broken && { ...broken, ...placeLoss(last, index, fact) }
        : lostCreation({ ...record, fact }, index);
      if (lost) missing.push({ ...where, ...lost });
      else if (last && isOutcounting) {
        const text = `${kind} ${name} counts pods that its ReplicaSets are not seen to have`;
        missing.push({
          ...where,
          lacks: 'write',
          text,
          from: index,
          hole: holeIn(last.index + 1, index) ?? last.index + 1,
        });
      }
      if (verb === 'create' && !creations.has(`${record.source} ${kind}`))
        creations.set(`${record.source} ${kind}`, record);
    }
    shown.set(key, {
      index,
      uid: object.uid,
      resourceVersion: isNumbered ? resourceVersion : null,
      generation: isNumbered ? object.generation : null,
      deleting: object.deleting || verb === 'delete',
    });
  }
  return missing;
}
