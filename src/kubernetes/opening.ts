// The objects as they were when a record begins. An audit log shows one only when something writes to it, and only as
// that write leaves it.
import { type Observation, ofType } from '../core/observation.js';
import { sameJson } from '../core/same-json.js';
import { type Instant, secondsBetween, wholeSecond } from '../core/time.js';
import { type ObjectFact, isListed } from './facts.js';
import type { ApiObject, Pod, ReplicaSet, WorkloadObject } from './objects.js';
import { type PodTracker, minReadySecondsOf, total } from './pod-tracker.js';
import { steersTraffic } from './routers.js';
import { type Write, keyOf } from './writes.js';

/** Its conditions tell, to the second, whether it has turned ready or unready since the record `began`. */
function podBefore(pod: Pod, began: Instant | null): Pod {
  const { ready, readySince, runningSince, unreadySince } = pod;
  const turned = ready ? readySince : unreadySince;
  if (began === null || turned === null || turned < wholeSecond(began)) return pod;
  const hadBeenReady = !ready && (pod.crashed || secondsBetween(runningSince, unreadySince) > 1);
  return { ...pod, ready: hadBeenReady, readySince: null, ...(hadBeenReady && { trouble: null, crashed: false }) };
}

/**
 * After a resize its status still has the old size, and a status that is written may just have lost pods. The write may
 * also have stamped it with a deadline, or with other replicas than its `owner` had.
 */
function replicaSetBefore(set: ReplicaSet, owner: Templated | undefined, isOwnerFirst: boolean): ReplicaSet {
  const isResized = (set.generation ?? 0) > (set.observedGeneration ?? Infinity);
  const size = isResized ? set.pods : set.size;
  const isOnly = isOwnerFirst && size === owner?.status.replicas;
  return {
    ...set,
    size,
    pods: Math.max(set.pods, size),
    available: isOnly ? (owner.status.availableReplicas ?? 0) : set.available,
    scaleDownAt: null,
    desiredReplicas: owner?.spec.replicas ?? set.desiredReplicas,
  };
}

/** The fields that the kinds with a pod template have, each only some. */
interface Templated {
  generation: number | null;
  revision: number | null;
  spec: { replicas?: number; template?: unknown };
  status: {
    observedGeneration?: number | string;
    replicas?: number;
    updatedReplicas?: number;
    availableReplicas?: number;
    unavailableReplicas?: number;
    updatedNumberScheduled?: number;
    updateRevision?: string;
    currentPodHash?: string;
  };
}

/** The controller has taken the template for a new one. */
const isRevised = (before: Templated, after: Templated): boolean =>
  before.revision !== after.revision ||
  before.status.updateRevision !== after.status.updateRevision ||
  before.status.currentPodHash !== after.status.currentPodHash ||
  (before.spec.replicas === undefined &&
    (after.status.updatedNumberScheduled ?? 0) < (before.status.updatedNumberScheduled ?? 0));

/**
 * An edit leaves the status of the spec before it, which tells the replicas. The `later` versions tell whether it
 * changed the template, and then the earlier template is left out as unknown.
 */
function workloadBefore<W extends Templated>(edited: W, later: readonly Templated[]): W {
  const { generation, spec, status } = edited;
  if (Number(status.observedGeneration) + 1 !== generation) return edited;
  const next = later.find((each) => isRevised(edited, each) || !sameJson(each.spec.template, spec.template));
  const isNewTemplate = next !== undefined && isRevised(edited, next);
  const { replicas, updatedReplicas, availableReplicas, unavailableReplicas } = status;
  const wasFull = replicas && replicas === updatedReplicas && replicas === availableReplicas && !unavailableReplicas;
  const isRescaled = wasFull && replicas !== (spec.replicas ?? 1);
  if (!isNewTemplate && !isRescaled) return edited;
  return {
    ...edited,
    generation: generation - 1,
    spec: { ...spec, ...(isNewTemplate && { template: undefined }), ...(isRescaled && { replicas }) },
  };
}

/** Null if the write tells nothing of the time before it. */
function objectBefore(fact: ObjectFact, all: readonly ObjectFact[], began: Instant | null): ApiObject | null {
  const { object, old, verb } = fact;
  if (old) return old;
  if (verb === 'seen') return object;
  // It is written to send the traffic elsewhere.
  if (steersTraffic(object)) return null;
  if (object.kind === 'Pod') return verb === 'delete' ? { ...object, deleting: false } : podBefore(object, began);
  if (object.kind === 'ReplicaSet') {
    const owner = all.find((each) => each.object.kind === object.owner?.kind);
    const isOwnerFirst = owner !== undefined && all.indexOf(owner) < all.indexOf(fact);
    return replicaSetBefore(object, owner && (objectBefore(owner, all, began) as Templated), isOwnerFirst);
  }
  if (!('spec' in object) || object.kind === 'Job') return object;
  const versions = all.map((each) => each.object).filter(({ uid }) => uid === object.uid);
  return workloadBefore(object as WorkloadObject & Templated, versions as Templated[]);
}

/** These come all day to a workload at rest. */
const isRoutine = ({ fact }: Observation): boolean =>
  fact.type === 'event' ||
  (fact.type === 'request' && fact.kind === 'HorizontalPodAutoscaler') ||
  (fact.type === 'object' &&
    fact.verb === 'update' &&
    fact.basis !== 'refused' &&
    (fact.object.kind === 'HorizontalPodAutoscaler' ||
      (fact.object.kind === 'Pod' && fact.object.ready && !fact.object.deleting)));

export interface Opening {
  objects: ApiObject[];
  /** The index of the record from which they hold: a guess from later writes says nothing of a quiet time before. */
  index: number;
}

/** A review's `oldObject` also counts as seen, but is followed at once by its own write. */
export const opensWithListing = (ordered: readonly Observation[]): boolean =>
  ordered.some(isListed) && !ordered.some(({ fact }) => fact.type === 'object' && fact.review !== null);

/** `carried` are the objects that an earlier window left. */
export function openingOf(ordered: readonly Observation[], carried: readonly ApiObject[]): Opening {
  const index = carried.length
    ? 0
    : Math.max(
        0,
        ordered.findIndex((each) => !isRoutine(each)),
      );
  const quiet = ordered
    .slice(0, index)
    .filter(ofType('object'))
    .map(({ fact }) => fact.object);
  const opening = new Map<string, ApiObject | null>([...carried, ...quiet].map((object) => [keyOf(object), object]));
  const versions = ordered
    .slice(index)
    .filter(ofType('object'))
    .filter(({ fact }) => fact.basis !== 'refused');
  const began = versions.find(({ fact }) => fact.verb !== 'seen')?.at ?? null;
  const facts = versions.map(({ fact }) => fact);
  for (const fact of facts) {
    const key = keyOf(fact.object);
    if (opening.has(key)) continue;
    const { createdAt } = fact.object;
    const madeSince = fact.verb === 'create' || (createdAt !== null && began !== null && createdAt > began);
    opening.set(key, madeSince ? null : objectBefore(fact, facts, began));
  }
  return { objects: [...opening.values()].filter((object) => object !== null), index };
}

/**
 * Pods that nothing writes to are there throughout, so each status of the workload `key` exceeds the pods on record by
 * their number. Any one status may lag, and the median does not. `trial` is used up.
 */
export function availableAtOpening<W extends WorkloadObject>(
  trial: PodTracker,
  writes: Iterable<Write>,
  key: string,
  adapter: { stated(workload: W): number },
): number {
  const onRecord = total(trial.available(0, null));
  const excess: number[] = [];
  let least = Infinity;
  for (const write of writes) {
    trial.apply(write);
    if (keyOf(write.after) !== key || write.basis === 'refused') continue;
    const workload = write.after as W;
    least = Math.min(least, adapter.stated(workload));
    excess.push(adapter.stated(workload) - total(trial.available(minReadySecondsOf(workload), write.at)));
  }
  return onRecord + Math.min(least, excess.sort((a, b) => a - b)[excess.length >> 1] ?? 0);
}
