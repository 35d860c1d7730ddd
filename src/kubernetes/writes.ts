// The API's records as a series of writes, each with the object before and after it.
import { mergePatch } from '../core/json.js';
import { type Observation, partsOf, subjectOf } from '../core/observation.js';
import { type Basis, type SourceRef, refOf } from '../core/record.js';
import type { Instant } from '../core/time.js';
import type { ObjectFact, RequestFact } from './facts.js';
import { shownElsewhere } from './missing.js';
import type { ApiObject, WorkloadObject } from './objects.js';
import { responseSubjects } from './order/responses.js';

export interface Write<O extends ApiObject = ApiObject> {
  /** Null if it is created, or has not been seen before. */
  before: O | null;
  /** For a deletion, its last state. */
  after: O;
  verb: ObjectFact['verb'] | 'evict';
  /** A refused write changes nothing, and is passed on only to be judged. */
  basis: Basis;
  /** The user, or else the field manager. */
  actor: string | null;
  ref: SourceRef;
  at: Instant | null;
  /** Its place among the ordered records. The state in which they open has none. */
  index?: number;
}

export const isWriteOf = <K extends ApiObject['kind']>(
  write: Write,
  kind: K,
): write is Write<Extract<ApiObject, { kind: K }>> => write.after.kind === kind;

export const keyOf = ({ kind, name }: { kind: string; name: string }): string => `${kind}/${name}`;

/** Answers to reviews, and requests that name only a pod or a ReplicaSet. */
export function relatedSubjects(own: readonly Observation[]): string[] {
  const subjects = responseSubjects(own);
  const latest = new Map<string, ApiObject>();
  for (const { fact } of own) {
    if (fact.type !== 'object') continue;
    const { kind, namespace, name, owner } = fact.object;
    const last = latest.get(name);
    // One version after another names the same subjects.
    if (
      last?.kind === kind &&
      last.namespace === namespace &&
      last.owner?.kind === owner?.kind &&
      last.owner?.name === owner?.name
    )
      continue;
    latest.set(name, fact.object);
    if (kind === 'Pod' || kind === 'ReplicaSet') subjects.push(subjectOf(kind, namespace, name));
    if (owner?.kind === 'ReplicaSet') subjects.push(subjectOf(owner.kind, namespace, owner.name));
  }
  return subjects;
}

function applyRequest(object: ApiObject, { action, replicas, patch, changes }: RequestFact): ApiObject | null {
  if (action === 'evict' || action === 'delete') return object;
  if (object.kind === 'ReplicaSet' && replicas !== null) return { ...object, size: replicas };
  if (!('spec' in object)) {
    const isMeant = changes && (changes.uid ?? object.uid) === (object.uid ?? changes.uid ?? null);
    return isMeant ? ({ ...object, ...changes } as ApiObject) : null;
  }
  if (action === 'scale' && replicas !== null)
    return { ...object, spec: { ...object.spec, replicas } } as WorkloadObject;
  return (
    patch && {
      ...object,
      spec: mergePatch(object.spec, patch.spec ?? {}),
      status: mergePatch(object.status, patch.status ?? {}),
    }
  );
}

function verbOf(fact: ObjectFact | RequestFact): Write['verb'] {
  if (fact.type === 'object') return fact.verb;
  return fact.action === 'evict' || fact.action === 'delete' ? fact.action : 'update';
}

/** The one field manager whose time moved. */
function managerOf(now: ObjectFact['managers'], was: ObjectFact['managers']): string | null {
  const [moved, ...others] = now && was ? Object.keys(now).filter((name) => now[name] !== was[name]) : [];
  return moved && !others.length ? moved.replace(/\/(status|scale)$/, '') : null;
}

/** `objects` is kept up to date as the writes are taken; it must start as `openingOf` gives it. */
export function* writesOf(ordered: readonly Observation[], objects: Map<string, ApiObject>): Generator<Write> {
  const managers = new Map<string, ObjectFact['managers']>();
  const uids = new Map([...objects].map(([key, { uid }]) => [key, uid]));
  const survivors = new Map<string, Observation>();
  const evictions = new Map<string, Observation>();
  const removals = new Map<string, Pick<Write, 'verb' | 'actor' | 'ref'>>();
  for (const observation of ordered) {
    const { fact } = observation;
    if (fact.type === 'object' && fact.basis !== 'refused') {
      const key = keyOf(fact.object);
      uids.set(key, fact.object.uid);
      if (fact.verb !== 'delete' && !fact.object.deleting) survivors.set(key, observation);
      else survivors.delete(key);
    }
    if (fact.type === 'request' && fact.action === 'evict') evictions.set(keyOf(fact), observation);
    // Who removed a pod may be on record a little after the version that shows it going.
    const removed =
      fact.type === 'request'
        ? fact.action === 'evict' || fact.action === 'delete'
        : fact.type === 'object' && fact.verb === 'delete';
    if (
      !removed ||
      !('actor' in fact) ||
      fact.basis === 'refused' ||
      !fact.actor ||
      fact.actor.startsWith('system:node:')
    )
      continue;
    // A StatefulSet uses a pod's name again, so a request is tied to the uid that bore the name then.
    const id = fact.type === 'request' ? (uids.get(keyOf(fact)) ?? keyOf(fact)) : (fact.object.uid ?? '');
    if (!removals.has(id))
      removals.set(id, {
        verb: fact.type === 'request' && fact.action === 'evict' ? 'evict' : 'delete',
        actor: fact.actor,
        ref: refOf(observation),
      });
  }

  const gone = new Set<string | null>();
  const isEcho = shownElsewhere(ordered);
  for (const [index, observation] of ordered.entries()) {
    const { fact, at } = observation;
    if (fact.type !== 'object' && fact.type !== 'request') continue;
    // Only its time places a patch among another file's versions, and a moment late it would undo the next one.
    if (fact.type === 'request' && fact.changes && isEcho(observation, fact.kind)) continue;
    const key = keyOf(fact.type === 'object' ? fact.object : fact);
    const known = objects.get(key) ?? null;
    const after = fact.type === 'object' ? fact.object : known && applyRequest(known, fact);
    if (survivors.get(key) === observation) survivors.delete(key);
    if (!after || gone.has(after.uid)) continue;

    // The record lacks the deletion of the workload's predecessor, which took its ReplicaSets and pods along.
    if (
      fact.type === 'object' &&
      fact.verb === 'create' &&
      fact.basis === 'stored' &&
      known &&
      known.uid !== after.uid &&
      'spec' in known
    ) {
      const dependants = [...objects.values()].filter(({ kind }) => kind === 'ReplicaSet' || kind === 'Pod');
      for (const object of [known, ...dependants]) {
        objects.delete(keyOf(object));
        yield {
          before: object,
          after: object,
          verb: 'delete',
          basis: 'stored',
          actor: null,
          ref: refOf(observation),
          at,
        };
      }
    }

    const verb = verbOf(fact);
    const removes = verb === 'evict' || verb === 'delete';
    // A disruption budget can refuse an eviction that a webhook has seen. The pod then lives on, or is evicted again.
    const isOutlived = survivors.has(key) || (verb === 'evict' && evictions.get(key) !== observation);
    if (removes && fact.type === 'request' && fact.basis === 'attempted' && isOutlived) continue;
    const manager = fact.type === 'object' ? managerOf(fact.managers, managers.get(key)) : null;
    const write: Write = {
      before: known?.uid === after.uid || known?.uid === null ? known : null,
      after,
      verb,
      basis: fact.basis,
      actor: fact.actor ?? manager,
      ref: refOf(observation),
      at,
      index,
    };
    if (fact.basis === 'refused') {
      yield write;
      continue;
    }
    if (fact.type === 'object' && fact.managers) managers.set(key, fact.managers);
    if (removes || after.deleting) {
      objects.delete(key);
      if (after.uid !== null) gone.add(after.uid);
      yield {
        ...write,
        verb: 'delete',
        actor: null,
        ...(removes && { verb, actor: fact.actor?.startsWith('system:node:') ? null : fact.actor }),
        ...(removals.get(key) ?? removals.get(after.uid ?? '')),
      };
      removals.delete(key);
    } else {
      objects.set(key, after);
      yield write;
    }
  }
}

export const byKey = (objects: readonly ApiObject[]): Map<string, ApiObject> =>
  new Map(objects.filter(({ deleting }) => !deleting).map((object) => [keyOf(object), object]));

export const workloadKey = (id: string): string => keyOf(partsOf(id));
