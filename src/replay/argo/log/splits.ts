// The log gives only the sum of available pods. This finds how they were split between the ReplicaSets: the course
// that needs the fewest pods lost without a cut, over the whole record.
import { lookUp, sum } from '../../../domain/collections.js';
import type { Sized, Sizing } from './sizes.js';
import type { Reading } from './statuses.js';
import { linesOf } from './syncs.js';

/** Available pods by hash, as cached. */
export type Split = Readonly<Record<string, number>>;

export interface Splits {
  likeliest: Split;
  /** Others that were as likely at the time. */
  rivals: Split[];
}

interface Course {
  split: Split;
  lost: number;
  earlier: Course | null;
}

/** How many courses are followed at once. */
const BEAM = 12;

interface Bounds {
  hash: string;
  size: number;
  /** The pods that the cache still shows, which may be more than a cut has left. */
  kept: number;
  min: number;
  max: number;
}

function boundsOf(
  { sync, template, status, whole }: Reading,
  sets: readonly Sized[],
  last: Split,
  total: number,
): Bounds[] {
  const { replicas, updatedReplicas: updated } = status;
  const counted = whole && updated !== undefined && status.currentPodHash === template;
  const others = counted && replicas !== undefined ? replicas - updated : Infinity;
  const stated = linesOf(sync, 'available');
  const hashes = new Set([...sets.map(({ hash }) => hash), ...Object.keys(last).filter((hash) => lookUp(last, hash))]);
  return [...hashes].map((hash) => {
    const size = sets.find((set) => set.hash === hash)?.size ?? 0;
    const exact = stated.find(({ fact }) => fact.hash === hash)?.fact.pods;
    const kept = hash === template && counted ? Math.max(size, updated) : size;
    if (exact !== undefined) return { hash, size, kept, min: exact, max: exact };
    const most = Math.max(size, lookUp(last, hash) ?? 0);
    if (hash !== template) return { hash, size, kept, min: 0, max: Math.min(most, others) };
    return { hash, size, kept, min: Math.max(0, total - others), max: counted ? updated : most };
  });
}

/** Brings the last split to the new sum, giving or taking first at `bounds[first]`. */
function shifted(last: Split, bounds: readonly Bounds[], total: number, first: number): Split {
  const pods = bounds.map(({ hash, min, max }) => Math.max(min, Math.min(lookUp(last, hash) ?? 0, max)));
  let missing = total - sum(pods, (count) => count);
  const pass = (limit: (bound: Bounds) => number): void => {
    for (let n = 0; n < bounds.length && missing; n++) {
      const i = (first + n) % bounds.length;
      const room = limit(bounds[i] as Bounds) - (pods[i] ?? 0);
      const step = missing > 0 ? Math.min(missing, Math.max(0, room)) : Math.max(missing, Math.min(0, room));
      pods[i] = (pods[i] ?? 0) + step;
      missing -= step;
    }
  };
  // Pods that a cut has already doomed go first; and the sum is right even where the bounds cannot be.
  pass(({ size, min, max }) => (missing > 0 ? max : Math.max(size, min)));
  pass(({ size, min }) => (missing > 0 ? size : min));
  pass(() => (missing > 0 ? Infinity : 0));
  return Object.fromEntries(bounds.map(({ hash }, i) => [hash, pods[i] ?? 0]));
}

/** Pods that go with no cut to explain it, or that appear beyond the ReplicaSet's size. */
const surprise = ({ size, kept }: Bounds, was: number, now: number): number =>
  Math.max(0, Math.min(was, kept) - now) + Math.max(0, now - Math.max(size, was));

function advance(courses: readonly Course[], reading: Reading, sets: readonly Sized[], total: number): Course[] {
  const next = new Map<string, Course>();
  for (const earlier of courses) {
    const bounds = boundsOf(reading, sets, earlier.split, total);
    for (let first = 0; first < Math.max(1, bounds.length); first++) {
      const split = shifted(earlier.split, bounds, total, first);
      const lost =
        earlier.lost +
        sum(bounds, (bound) => surprise(bound, lookUp(earlier.split, bound.hash) ?? 0, split[bound.hash] ?? 0));
      const key = Object.values(split).join();
      if (lost < (next.get(key)?.lost ?? Infinity)) next.set(key, { split, lost, earlier });
    }
  }
  return [...next.values()].sort((a, b) => a.lost - b.lost).slice(0, BEAM);
}

/** Null until the log shows how many pods are available. */
export function splitsOf(
  readings: readonly Reading[],
  sizings: readonly Sizing[],
  opening: Split | null,
): (Splits | null)[] {
  let courses: Course[] = [{ split: opening ?? {}, lost: 0, earlier: null }];
  let lastKey = '';
  let lastSets: readonly Sized[] | undefined;
  const steps = readings.map((reading, i) => {
    const { availableReplicas, updatedReplicas, replicas } = reading.status;
    const total = availableReplicas ?? (opening ? sum(Object.values(opening), (pods) => pods) : null);
    const { before: sets = [], known = true } = sizings[i] ?? {};
    if (total === null) return null;
    const key = `${total} ${updatedReplicas} ${replicas} ${reading.whole} ${linesOf(reading.sync, 'available')
      .map(({ fact }) => fact.pods)
      .join()}`;
    if (key !== lastKey || sets !== lastSets)
      courses = advance(
        courses,
        reading,
        known ? sets : sets.map((set) => ({ ...set, size: set.size || total })),
        total,
      );
    [lastKey, lastSets] = [key, sets];
    return courses;
  });

  let course = courses[0] ?? null;
  let later = courses;
  const splits = steps.reverse().map((candidates) => {
    if (!candidates) return null;
    if (candidates !== later) [course, later] = [course?.earlier ?? null, candidates];
    const chosen = course ?? (candidates[0] as Course);
    return {
      likeliest: chosen.split,
      rivals: candidates.filter((other) => other !== chosen && other.lost <= chosen.lost).map(({ split }) => split),
    };
  });
  return splits.reverse();
}
