// A workload's ReplicaSets and pods, and how many of the pods are available, from the best evidence there is.
import { sum } from '../core/collections.js';
import type { Capacity } from '../core/frame.js';
import type { Observation } from '../core/observation.js';
import { type Instant, plusSeconds } from '../core/time.js';
import type { ApiObject, Pod, ReplicaSet } from './objects.js';
import { type Write, isWriteOf } from './writes.js';

export interface PodTracker {
  from: NonNullable<Capacity['from']>;
  replicaSets: ReadonlyMap<string, ReplicaSet>;
  /** The pods of a revision that are neither terminating nor finished. */
  podsOf(hash: string): Pod[];
  /** Whether all the pods of a revision are on record, so that they are counted and not its status. */
  counts(hash: string): boolean;
  /** Available pods by revision. Those of which the record shows nothing come under `UNSEEN`. */
  available(minReadySeconds: number, now: Instant | null): Map<string, number>;
  apply(write: Write): void;
}

export const UNSEEN = '';

export const total = (byRevision: ReadonlyMap<string, number>): number => sum([...byRevision.values()], (pods) => pods);

export const isLive = ({ deleting, phase }: Pod): boolean => !deleting && phase !== 'Succeeded' && phase !== 'Failed';

/** A snapshot of the pods beside a history of the ReplicaSets would hide every dip, so what changes is preferred. */
function bestEvidence(ordered: readonly Observation[], opening: readonly ApiObject[]): PodTracker['from'] {
  const changed = new Set<string>();
  const versions = new Set<string>();
  for (const { fact } of ordered) {
    if (fact.type !== 'object') continue;
    const { kind, name } = fact.object;
    if (fact.verb !== 'seen' || versions.has(`${kind}/${name}`)) changed.add('spec' in fact.object ? 'workload' : kind);
    versions.add(`${kind}/${name}`);
  }
  const has = (kind: string): boolean =>
    changed.has(kind) ||
    (!changed.has('workload') && !changed.has('ReplicaSet') && opening.some((object) => object.kind === kind));
  if (has('Pod')) return 'pods';
  return has('ReplicaSet') ? 'replica-sets' : 'status';
}

/** `stated` is how many pods the workload's status calls available as the record begins. */
export function trackPods(
  ordered: readonly Observation[],
  opening: readonly ApiObject[],
  stated: number,
  carried?: PodTracker['from'],
): PodTracker {
  const best = bestEvidence(ordered, opening);
  // A quiet day has no pod changes, and is no reason to stop counting pods.
  const from = best === 'status' && carried ? carried : best;
  const replicaSets = new Map<string, ReplicaSet>();
  const pods = new Map<string, Map<string, Pod>>();
  const podsOf = (hash: string): Pod[] => [...(pods.get(hash)?.values() ?? [])];

  function put(object: ApiObject, gone: boolean): void {
    if (object.kind === 'ReplicaSet') {
      if (gone) replicaSets.delete(object.hash);
      else replicaSets.set(object.hash, object);
    } else if (object.kind === 'Pod') {
      const hash = object.hash ?? 'unlabelled';
      const own = pods.get(hash) ?? new Map<string, Pod>();
      if (gone || !isLive(object)) own.delete(object.name);
      else own.set(object.name, object);
      if (own.size) pods.set(hash, own);
      else pods.delete(hash);
    }
  }

  for (const object of opening) put(object, object.deleting);
  const partial = new Set(
    [...replicaSets.values()]
      .filter(({ hash, pods, size }) => podsOf(hash).length < Math.min(pods, size))
      .map(({ hash }) => hash),
  );
  const inherited = new Set(replicaSets.keys());
  const outcounts = ({ hash, size, available }: ReplicaSet): boolean =>
    Math.min(size, available) > podsOf(hash).filter(({ ready }) => ready).length;
  for (const replicaSet of replicaSets.values()) if (outcounts(replicaSet)) partial.add(replicaSet.hash);
  const counts = (hash: string): boolean => from === 'pods' && !partial.has(hash);

  function known(minReadySeconds: number, now: Instant | null): Map<string, number> {
    const available = new Map<string, number>();
    for (const { hash, size, available: count } of replicaSets.values())
      available.set(hash, counts(hash) ? 0 : Math.min(size, count));
    for (const [hash, own] of pods) {
      if (!counts(hash)) continue;
      let ready = 0;
      let matured = 0;
      for (const pod of own.values()) {
        if (!pod.ready) continue;
        ready++;
        if (
          !minReadySeconds ||
          pod.readySince === null ||
          now === null ||
          plusSeconds(pod.readySince, minReadySeconds) <= now
        )
          matured++;
      }
      // A pod matures with no write to it, and a watch's clock runs late, so its ReplicaSet may know first.
      available.set(hash, Math.max(matured, Math.min(ready, replicaSets.get(hash)?.available ?? 0)));
    }
    return available;
  }

  const unseen = Math.max(0, stated - total(known(0, null)));
  return {
    from,
    replicaSets,
    podsOf,
    counts,
    available: (minReadySeconds, now) =>
      unseen ? known(minReadySeconds, now).set(UNSEEN, unseen) : known(minReadySeconds, now),
    apply(write) {
      if (write.basis === 'refused') return;
      put(write.after, write.verb === 'delete' || write.verb === 'evict');
      if (!isWriteOf(write, 'ReplicaSet')) return;
      const { before, after } = write;
      if (after.pods === 0) {
        partial.delete(after.hash);
        inherited.delete(after.hash);
      }
      // A status lags behind losses, but one that rises past the pods on record knows of others.
      const rose = after.available > (before?.available ?? 0);
      if (rose && inherited.has(after.hash) && outcounts({ ...after, size: Infinity })) partial.add(after.hash);
    },
  };
}
