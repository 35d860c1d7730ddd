// The log gives only the sum of available pods. This finds how they were shared between the ReplicaSets: the path
// that needs the fewest pods lost without a cut, over the whole record.
import { sum } from '../../../core/collections.js';
import type { Sized } from '../snapshot.js';
import type { Sizing } from './sizes.js';
import type { SyncStatus } from './statuses.js';

/** The available pods of each ReplicaSet, as cached. */
export type PodAllocation = readonly { hash: string; pods: number }[];

export const podsIn = (allocation: PodAllocation | null | undefined, hash: string): number | undefined =>
  allocation?.find((part) => part.hash === hash)?.pods;

export const totalOf = (allocation: PodAllocation): number => sum(allocation, ({ pods }) => pods);

export interface Allocations {
  likeliest: PodAllocation;
  /** Others that were as likely at the time. */
  rivals: PodAllocation[];
}

interface BeamPath {
  allocation: PodAllocation;
  lost: number;
  earlier: BeamPath | null;
}

/** How many paths are followed at once. */
const BEAM = 12;

interface PodBounds {
  hash: string;
  size: number;
  /** Its pods in the last allocation. */
  was: number;
  /** The pods that the cache still shows, which may be more than a cut has left. */
  kept: number;
  min: number;
  max: number;
}

function boundsOf(
  { sync, template, status, whole }: SyncStatus,
  sets: readonly Sized[],
  last: PodAllocation,
  total: number,
): PodBounds[] {
  const { replicas, updatedReplicas: updated } = status;
  const counted = whole && updated !== undefined && status.currentPodHash === template;
  const others = counted && replicas !== undefined ? replicas - updated : Infinity;
  const stated = sync.available;
  const boundsFor = (hash: string, size: number): PodBounds => {
    const was = podsIn(last, hash) ?? 0;
    const exact = stated.find(({ fact }) => fact.hash === hash)?.fact.pods;
    const kept = hash === template && counted ? Math.max(size, updated) : size;
    if (exact !== undefined) return { hash, size, was, kept, min: exact, max: exact };
    const most = Math.max(size, was);
    if (hash !== template) return { hash, size, was, kept, min: 0, max: Math.min(most, others) };
    return { hash, size, was, kept, min: Math.max(0, total - others), max: counted ? updated : most };
  };
  const bounds = sets.map(({ hash, size }) => boundsFor(hash, size));
  for (const { hash, pods } of last)
    if (pods && !sets.some((set) => set.hash === hash)) bounds.push(boundsFor(hash, 0));
  return bounds;
}

/** How far pods are given or taken, pass by pass. Doomed ones go first, and the sum is right even where the bounds cannot be. */
const GIVEN_UP_TO: readonly ((bounds: PodBounds) => number)[] = [({ max }) => max, ({ size }) => size, () => Infinity];
const TAKEN_DOWN_TO: typeof GIVEN_UP_TO = [({ size, min }) => Math.max(size, min), ({ min }) => min, () => 0];

/** Brings the last allocation to the new sum, giving or taking first at `bounds[first]`. */
function shifted(bounds: readonly PodBounds[], total: number, first: number): PodAllocation {
  const parts = bounds.map(({ hash, was, min, max }) => ({ hash, pods: Math.max(min, Math.min(was, max)) }));
  let missing = total - totalOf(parts);
  for (const limit of missing > 0 ? GIVEN_UP_TO : TAKEN_DOWN_TO) {
    for (let n = 0; n < parts.length && missing; n++) {
      const i = (first + n) % parts.length;
      const part = parts[i] as (typeof parts)[number];
      const room = limit(bounds[i] as PodBounds) - part.pods;
      const step = missing > 0 ? Math.min(missing, Math.max(0, room)) : Math.max(missing, Math.min(0, room));
      part.pods += step;
      missing -= step;
    }
  }
  return parts;
}

/** Pods that go with no cut to explain it, or that appear beyond the ReplicaSet's size. */
const surprise = ({ size, was, kept }: PodBounds, now: number): number =>
  Math.max(0, Math.min(was, kept) - now) + Math.max(0, now - Math.max(size, was));

const samePods = (a: PodAllocation, b: PodAllocation): boolean =>
  a.length === b.length && a.every(({ pods }, i) => pods === b[i]?.pods);

/** While the counters were unknown, the scale-downs will have taken their pods. */
const afterCuts = (allocation: PodAllocation, sets: readonly Sized[]): PodAllocation =>
  allocation.map(({ hash, pods }) => ({
    hash,
    pods: Math.min(pods, sets.find((set) => set.hash === hash)?.size ?? 0),
  }));

function advance(
  paths: readonly BeamPath[],
  reading: SyncStatus,
  sets: readonly Sized[],
  total: number,
  resumes: boolean,
): BeamPath[] {
  const next: BeamPath[] = [];
  for (const earlier of paths) {
    const bounds = boundsOf(reading, sets, resumes ? afterCuts(earlier.allocation, sets) : earlier.allocation, total);
    for (let first = 0; first < Math.max(1, bounds.length); first++) {
      const allocation = shifted(bounds, total, first);
      const lost = bounds.reduce((sofar, bound, i) => sofar + surprise(bound, allocation[i]?.pods ?? 0), earlier.lost);
      const twin = next.findIndex((other) => samePods(other.allocation, allocation));
      if (twin < 0) next.push({ allocation, lost, earlier });
      else if (lost < (next[twin] as BeamPath).lost) next[twin] = { allocation, lost, earlier };
    }
  }
  return next.length > 1 ? next.sort((a, b) => a.lost - b.lost).slice(0, BEAM) : next;
}

const countsTheSame = (a: SyncStatus, b: SyncStatus): boolean =>
  a.status.replicas === b.status.replicas &&
  a.status.updatedReplicas === b.status.updatedReplicas &&
  a.whole === b.whole &&
  a.sync.available.length === b.sync.available.length &&
  a.sync.available.every(({ fact }, i) => fact.pods === b.sync.available[i]?.fact.pods);

/** Null until the log shows how many pods are available. */
export function beamSearchAllocations(
  readings: readonly SyncStatus[],
  sizings: readonly Sizing[],
  opening: PodAllocation | null,
): (Allocations | null)[] {
  let paths: BeamPath[] = [{ allocation: opening ?? [], lost: 0, earlier: null }];
  let last: { reading: SyncStatus; sets: readonly Sized[]; total: number } | undefined;
  // A counter that no patch has shown has not changed, unless a patch is lost.
  let unchanged = opening && totalOf(opening);
  const steps = readings.map((reading, i) => {
    if (reading.sync.statusLost) unchanged = null;
    const total = reading.status.availableReplicas ?? unchanged;
    const { before: sets, known } = sizings[i] as Sizing;
    if (total === null) {
      last = undefined;
      return null;
    }
    if (last?.total === total && last.sets === sets && countsTheSame(last.reading, reading)) return paths;
    const resumes = i > 0 && !last;
    last = { reading, sets, total };
    const sized = known ? sets : sets.map((set) => ({ ...set, size: set.size || total }));
    paths = advance(paths, reading, sized, total, resumes);
    return paths;
  });

  // The best path is known only at the end, so it is followed back from there.
  let path = paths[0] ?? null;
  let later = paths;
  let allocations: Allocations | undefined;
  const backwards = steps.reverse().map((candidates) => {
    if (!candidates) return null;
    if (candidates === later && allocations) return allocations;
    if (candidates !== later) path = path?.earlier ?? null;
    later = candidates;
    const chosen = path ?? (candidates[0] as BeamPath);
    const rivals = candidates.filter((other) => other !== chosen && other.lost <= chosen.lost);
    allocations = { likeliest: chosen.allocation, rivals: rivals.map(({ allocation }) => allocation) };
    return allocations;
  });
  return backwards.reverse();
}
