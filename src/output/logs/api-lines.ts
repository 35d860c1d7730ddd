// Records other than log lines, each as one line: who wrote what.
import { changesBetween } from '../../core/changes.js';
import type { RecordWords, WorkloadController } from '../../core/controller.js';
import { type Observation, partsOf } from '../../core/observation.js';
import { type Basis, refOf } from '../../core/record.js';
import { plural } from '../../core/words.js';
import type { EventFact, ObjectFact, RequestFact } from '../../kubernetes/facts.js';
import type { ApiObject } from '../../kubernetes/objects.js';
import type { DescribedRecord } from './line.js';

const DONE = {
  create: 'created',
  update: 'updated',
  delete: 'deleted',
  seen: 'listed',
  scale: 'scaled',
  evict: 'evicted',
  write: 'patched',
};

function written(
  what: string,
  { actor, basis }: { actor: string | null; basis: Basis },
  details: string[],
): RecordWords {
  // Every service account's name begins so.
  const by = actor ? ` by ${actor.replace(/^system:serviceaccount:/, '')}` : '';
  const refused = basis === 'refused';
  return {
    message: `${refused ? 'refused: ' : ''}${what}${by}${details.length ? `: ${details.join(', ')}` : ''}`,
    level: refused ? 'warn' : 'info',
  };
}

/** `CrashLoopBackOff in app (exit code 1, 3 restarts)`. A container that was stopped has exited too, which is no crash. */
function troubleOf(object: ApiObject): string[] {
  if (object.kind !== 'Pod' || !object.trouble || object.deleting) return [];
  const { reason, message, container, exit, restarts } = object.trouble;
  const facts = [exit?.code != null && `exit code ${exit.code}`, restarts && plural(restarts, 'restart')].filter(
    Boolean,
  );
  const where = container ? ` in container ${container}` : '';
  return [`${reason}${where}${facts.length ? ` (${facts.join(', ')})` : ''}${message ? `: ${message}` : ''}`];
}

/** The few fields that tell most about an object when it is first seen. */
function outline(object: ApiObject): string[] {
  if (object.kind === 'ReplicaSet') return [`size ${object.size}`, `${object.available} available`];
  if (object.kind === 'Pod') return [object.phase, object.ready ? 'ready' : 'not ready', ...troubleOf(object)];
  if ('phase' in object) return object.phase ? [object.phase] : [];
  return 'spec' in object && 'replicas' in object.spec ? [`replicas ${object.spec.replicas}`] : [];
}

/** A status's fields go by their own names, as they do in a log's patches. */
function flat(object: ApiObject): object {
  if (object.kind === 'Pod') {
    const { node, phase, ready, deleting, disruption } = object;
    return { node, phase, ready, deleting, disruption };
  }
  return 'status' in object ? { ...object, status: null, ...object.status } : object;
}

function ofObject(fact: ObjectFact, before: ApiObject | undefined): RecordWords {
  const { object, verb } = fact;
  const what = `${object.kind}/${object.name} ${DONE[verb]}`;
  if (verb === 'delete') return written(what, fact, []);
  if (verb === 'create' || !before) return written(what, fact, outline(object));
  const trouble = troubleOf(object).filter((text) => !troubleOf(before).includes(text));
  const changes = [...changesBetween(flat(before), flat(object)), ...trouble];
  return { ...written(what, fact, changes), routine: !changes.length && fact.basis !== 'refused' };
}

function ofRequest(fact: RequestFact): RecordWords {
  const { kind, name, action, replicas, patch } = fact;
  const details =
    replicas === null ? changesBetween({}, { spec: patch?.spec, ...patch?.status }) : [`replicas → ${replicas}`];
  return written(`${kind}/${name} ${DONE[action]}`, fact, details);
}

/** A pod's Event does not say which pod it is about. */
function ofEvent({ reason, message, count }: EventFact, subject: string): RecordWords {
  const { kind, name } = partsOf(subject);
  const about = kind === 'Pod' ? ` on Pod/${name}` : '';
  return { message: `Event ${reason}${about}: ${message}${count > 1 ? ` (${count} times)` : ''}` };
}

/** Is given the records in order, and remembers each object's last version. `own` words a controller's own kinds of record. */
export function recordDescriber(own?: WorkloadController['describe']): (observation: Observation) => DescribedRecord {
  const objects = new Map<string, ApiObject>();
  const earlier: Observation[] = [];

  function wordsFor(observation: Observation): RecordWords {
    const { fact } = observation;
    switch (fact.type) {
      case 'object': {
        const key = `${fact.object.kind}/${fact.object.namespace}/${fact.object.name}`;
        const before = fact.old ?? objects.get(key);
        if (fact.basis !== 'refused') objects.set(key, fact.object);
        return ofObject(fact, before);
      }
      case 'request':
        return ofRequest(fact);
      case 'response':
        return {
          message: `the webhook ${fact.allowed ? 'allows' : 'denies'} it${fact.message ? `: ${fact.message}` : ''}`,
          level: fact.allowed ? 'info' : 'warn',
          routine: fact.allowed,
        };
      case 'event':
        return ofEvent(fact, observation.subject);
      case 'gap':
        return { message: fact.why ?? 'all is listed', routine: fact.why === null };
      case 'gate':
        return { message: `the gate fails: ${fact.message}`, level: 'warn' };
      case 'manifest':
        return written(
          `${fact.object.kind}/${fact.object.name} in a manifest`,
          { actor: null, basis: 'stored' },
          outline(fact.object),
        );
      default:
        return own?.(observation, earlier) ?? { message: fact.type, routine: true };
    }
  }

  return (observation) => {
    const { at, subject } = observation;
    const words = wordsFor(observation);
    if (own) earlier.push(observation);
    return { ...refOf(observation), at, subject, level: 'info', routine: false, ...words };
  };
}
