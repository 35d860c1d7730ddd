// A workload's ReplicaSets and pods, and how many of the pods are available, from the best evidence there is.
import { sum } from '../core/collections.js';
import type { Capacity } from '../core/frame.js';
import type { Observation } from '../core/observation.js';
import { type Instant, plusSeconds, secondsBetween } from '../core/time.js';
import { LAG_SECONDS } from './missing.js';
import type { ApiObject, Pod, ReplicaSet, WorkloadObject } from './objects.js';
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
  /** True if the write counts pods that the record lacks, so that its ReplicaSet's status is counted from now on. */
  apply(write: Write): boolean;
  /** After a hole: counts the status of each ReplicaSet that its pods on record do not bear out. */
  recount(): void;
}

const UNSEEN = '';

export const total = (byRevision: ReadonlyMap<string, number>): number => sum([...byRevision.values()], (pods) => pods);

export const minReadySecondsOf = ({ spec }: WorkloadObject): number =>
  ('minReadySeconds' in spec && spec.minReadySeconds) || 0;

export const isLive = ({ deleting, phase }: Pod): boolean => !deleting && phase !== 'Succeeded' && phase !== 'Failed';

/** A snapshot of the pods beside a history of the ReplicaSets would hide every dip, so what changes is preferred. */
export function kindsShown(ordered: readonly Observation[], opening: readonly ApiObject[]): Set<string> {
  const changed = new Set<string>();
  const versions = new Set<string>();
  const recorded = new Set<string>();
  for (const { fact } of ordered) {
    if (fact.type !== 'object') continue;
    const { kind, name } = fact.object;
    if (fact.verb !== 'seen' || versions.size === versions.add(`${kind}/${name}`).size)
      changed.add('spec' in fact.object ? 'workload' : kind);
    // What a recording lists it also watches, so there no change is news too.
    if (fact.arrived) recorded.add(kind);
  }
  const isStill = !changed.has('workload') && !changed.has('ReplicaSet');
  return new Set([...changed, ...recorded, ...(isStill ? opening.map(({ kind }) => kind) : [])]);
}

function bestEvidence(shown: ReadonlySet<string>, incomplete: ReadonlySet<string>): PodTracker['from'] {
  const has = (kind: string): boolean => shown.has(kind) && !incomplete.has(kind);
  if (has('Pod')) return 'pods';
  return has('ReplicaSet') ? 'replica-sets' : 'status';
}

/** `stated` is how many pods the workload's status calls available as the record begins. Of the kinds `shown`, the `incomplete` are not counted. */
export function trackPods(
  shown: ReadonlySet<string>,
  opening: readonly ApiObject[],
  stated: number,
  carried: PodTracker['from'] | undefined,
  incomplete: ReadonlySet<string>,
): PodTracker {
  const best = bestEvidence(shown, incomplete);
  // A quiet day has no pod changes, and is no reason to stop counting pods.
  const from = best === 'status' && carried && !incomplete.size ? carried : best;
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
    [...replicaSets.values()].filter(({ hash, pods }) => podsOf(hash).length < pods).map(({ hash }) => hash),
  );
  const inherited = new Set(replicaSets.keys());
  const lastLoss = new Map<string | null, Instant | null>();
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
      if (write.basis === 'refused') return false;
      const gone = write.verb === 'delete' || write.verb === 'evict';
      put(write.after, gone);
      if (isWriteOf(write, 'Pod') && write.before?.ready && (gone || !write.after.ready || !isLive(write.after)))
        lastLoss.set(write.after.hash, write.at);
      if (!isWriteOf(write, 'ReplicaSet')) return false;
      const { before, after, at } = write;
      const { hash } = after;
      if (after.pods === 0) {
        // Pods whose deletion is missing would come back.
        if (partial.delete(hash) && after.size === 0) pods.delete(hash);
        inherited.delete(hash);
      }
      // A status lags behind losses, but one that rises past the pods on record knows of others.
      const rose = after.available > (before?.available ?? 0);
      if (!rose || gone || !counts(hash) || !outcounts({ ...after, size: Infinity })) return false;
      const lags = lastLoss.has(hash) && secondsBetween(lastLoss.get(hash) ?? null, at) <= LAG_SECONDS;
      if (inherited.has(hash) || !lags) partial.add(hash);
      return !inherited.has(hash) && !lags;
    },
    recount() {
      for (const { hash, pods: count, available } of replicaSets.values()) {
        const own = podsOf(hash);
        if (own.length !== count || own.filter(({ ready }) => ready).length !== available) partial.add(hash);
      }
    },
  };
}
