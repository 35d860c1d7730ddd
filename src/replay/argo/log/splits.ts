// The log gives only the sum of available pods. This finds how they were split between the ReplicaSets: the course
// that needs the fewest pods lost without a cut, over the whole record.
import { sum } from '../../../domain/collections.js';
import type { Sized, Sizing } from './sizes.js';
import type { Reading } from './statuses.js';
import { linesOf } from './syncs.js';

/** The available pods of each ReplicaSet, as cached. */
export type Split = readonly { hash: string; pods: number }[];

export const podsIn = (split: Split | null | undefined, hash: string): number | undefined =>
  split?.find((part) => part.hash === hash)?.pods;

export const totalOf = (split: Split): number => sum(split, ({ pods }) => pods);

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
  /** Its pods in the last split. */
  was: number;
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
  const boundsFor = (hash: string, size: number): Bounds => {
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

/** Brings the last split to the new sum, giving or taking first at `bounds[first]`. */
function shifted(bounds: readonly Bounds[], total: number, first: number): Split {
  const pods = bounds.map(({ was, min, max }) => Math.max(min, Math.min(was, max)));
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
  return bounds.map(({ hash }, i) => ({ hash, pods: pods[i] ?? 0 }));
}

/** Pods that go with no cut to explain it, or that appear beyond the ReplicaSet's size. */
const surprise = ({ size, was, kept }: Bounds, now: number): number =>
  Math.max(0, Math.min(was, kept) - now) + Math.max(0, now - Math.max(size, was));

const samePods = (a: Split, b: Split): boolean =>
  a.length === b.length && a.every(({ pods }, i) => pods === b[i]?.pods);

function advance(courses: readonly Course[], reading: Reading, sets: readonly Sized[], total: number): Course[] {
  const next: Course[] = [];
  for (const earlier of courses) {
    const bounds = boundsOf(reading, sets, earlier.split, total);
    for (let first = 0; first < Math.max(1, bounds.length); first++) {
      const split = shifted(bounds, total, first);
      const lost = bounds.reduce((sofar, bound, i) => sofar + surprise(bound, split[i]?.pods ?? 0), earlier.lost);
      const twin = next.findIndex((other) => samePods(other.split, split));
      if (twin < 0) next.push({ split, lost, earlier });
      else if (lost < (next[twin] as Course).lost) next[twin] = { split, lost, earlier };
    }
  }
  return next.length > 1 ? next.sort((a, b) => a.lost - b.lost).slice(0, BEAM) : next;
}

const statedPods = ({ sync }: Reading): string =>
  linesOf(sync, 'available').reduce((text, { fact }) => `${text} ${fact.pods}`, '');

const countsTheSame = (a: Reading, b: Reading): boolean =>
  a.status.replicas === b.status.replicas &&
  a.status.updatedReplicas === b.status.updatedReplicas &&
  a.whole === b.whole &&
  statedPods(a) === statedPods(b);

/** Null until the log shows how many pods are available. */
export function splitsOf(
  readings: readonly Reading[],
  sizings: readonly Sizing[],
  opening: Split | null,
): (Splits | null)[] {
  let courses: Course[] = [{ split: opening ?? [], lost: 0, earlier: null }];
  let last: { reading: Reading; sets: readonly Sized[]; total: number } | undefined;
  const steps = readings.map((reading, i) => {
    const total = reading.status.availableReplicas ?? (opening && totalOf(opening));
    const { before: sets, known } = sizings[i] as Sizing;
    if (total === null) return null;
    if (last?.total === total && last.sets === sets && countsTheSame(last.reading, reading)) return courses;
    last = { reading, sets, total };
    const sized = known ? sets : sets.map((set) => ({ ...set, size: set.size || total }));
    return (courses = advance(courses, reading, sized, total));
  });

  // The best course is known only at the end, so it is followed back from there.
  let course = courses[0] ?? null;
  let later = courses;
  let splits: Splits | undefined;
  const backwards = steps.reverse().map((candidates) => {
    if (!candidates) return null;
    if (candidates === later && splits) return splits;
    if (candidates !== later) course = course?.earlier ?? null;
    later = candidates;
    const chosen = course ?? (candidates[0] as Course);
    const rivals = candidates.filter((other) => other !== chosen && other.lost <= chosen.lost);
    return (splits = { likeliest: chosen.split, rivals: rivals.map(({ split }) => split) });
  });
  return backwards.reverse();
}
