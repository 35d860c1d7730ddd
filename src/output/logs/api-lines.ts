// The API's records and a timeline's, each as one line: who wrote what.
import type { Stage } from '../../controllers/timeline/facts.js';
import type { Fact, Observation } from '../../core/observation.js';
import { refOf } from '../../core/record.js';
import type { Basis, ObjectFact, RequestFact } from '../../kubernetes/facts.js';
import type { ApiObject } from '../../kubernetes/objects.js';
import { changesBetween } from './changes.js';
import type { DescribedRecord } from './line.js';

type Words = Pick<DescribedRecord, 'message'> & Partial<Pick<DescribedRecord, 'level' | 'routine'>>;

const DONE = {
  create: 'created',
  update: 'updated',
  delete: 'deleted',
  seen: 'listed',
  scale: 'scaled',
  evict: 'evicted',
  write: 'patched',
};

function written(what: string, { actor, basis }: { actor: string | null; basis: Basis }, details: string[]): Words {
  // Every service account's name begins so.
  const by = actor ? ` by ${actor.replace(/^system:serviceaccount:/, '')}` : '';
  const refused = basis === 'refused';
  return {
    message: `${refused ? 'refused: ' : ''}${what}${by}${details.length ? `: ${details.join(', ')}` : ''}`,
    level: refused ? 'warn' : 'info',
  };
}

/** The few fields that tell most about an object when it is first seen. */
function outline(object: ApiObject): string[] {
  if (object.kind === 'ReplicaSet') return [`size ${object.size}`, `${object.available} available`];
  if (object.kind === 'Pod') return [object.phase, object.ready ? 'ready' : 'not ready'];
  if ('phase' in object) return object.phase ? [object.phase] : [];
  return 'spec' in object && 'replicas' in object.spec ? [`replicas ${object.spec.replicas}`] : [];
}

/** A status's fields go by their own names, as they do in a log's patches. */
function flat(object: ApiObject): object {
  // A container that was stopped has exited too, which is no crash.
  if (object.kind === 'Pod') return { ...object, crashed: object.crashed && !object.deleting };
  return 'status' in object ? { ...object, status: null, ...object.status } : object;
}

function ofObject(fact: ObjectFact, before: ApiObject | undefined): Words {
  const { object, verb } = fact;
  const what = `${object.kind}/${object.name} ${DONE[verb]}`;
  if (verb === 'delete') return written(what, fact, []);
  if (verb === 'create' || !before) return written(what, fact, outline(object));
  const changes = changesBetween(flat(before), flat(object));
  return { ...written(what, fact, changes), routine: !changes.length && fact.basis !== 'refused' };
}

function ofRequest(fact: RequestFact): Words {
  const { kind, name, action, replicas, patch } = fact;
  const details =
    replicas === null ? changesBetween({}, { spec: patch?.spec, ...patch?.status }) : [`replicas → ${replicas}`];
  return written(`${kind}/${name} ${DONE[action]}`, fact, details);
}

/** Eight digits tell UUIDs apart. */
const short = (id: string): string => id.replace(/^([\da-f]{8})-[\da-f-]{27}$/, '$1');

const outlineOf = ({ deployment: { status }, counters, tasks }: Stage): object => ({
  status,
  ...counters,
  task: tasks.map(({ id, desired, actual }) => ({ name: short(id), desired, actual })),
});

/** Is given the records in order, and remembers each object's last version. */
export function apiNarrator(): (observation: Observation) => DescribedRecord {
  const objects = new Map<string, ApiObject>();
  const stages = new Map<string, Stage>();

  function wordsFor(fact: Fact, subject: string): Words {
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
        return { message: `Event ${fact.reason}: ${fact.message}${fact.count > 1 ? ` (${fact.count} times)` : ''}` };
      case 'manifest':
        return written(
          `${fact.object.kind}/${fact.object.name} in a manifest`,
          { actor: null, basis: 'stored' },
          outline(fact.object),
        );
      case 'stage':
      case 'deployment': {
        const { id, fromVersion, toVersion, status } = fact.deployment;
        const before = stages.get(subject);
        const changes = fact.type === 'stage' ? changesBetween(before && outlineOf(before), outlineOf(fact)) : [status];
        if (fact.type === 'stage') stages.set(subject, fact);
        const message = `deployment ${short(id)} (version ${fromVersion} to ${toVersion}): ${changes.join(', ') || 'no change'}`;
        return { message, routine: !changes.length };
      }
      case 'row':
        return { message: `revision ${fact.revision} ${fact.status}: ${fact.available} of ${fact.desired} available` };
      case 'refusal':
        return { message: `refused: ${fact.attempt}: ${fact.error}`, level: 'warn' };
      default:
        return { message: fact.type, routine: true };
    }
  }

  return (observation) => {
    const { at, subject, fact } = observation;
    return { ...refOf(observation), at, subject, level: 'info', routine: false, ...wordsFor(fact, subject) };
  };
}
