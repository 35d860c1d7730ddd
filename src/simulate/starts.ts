// How long pods took to start. A record shows counts, so the pod that has waited longest is taken to be the next ready.
import type { Frame } from '../core/frame.js';
import { type Instant, secondsBetween } from '../core/time.js';

interface Lost {
  hash: string;
  seconds: number[];
}

/** A pod that is not available, and where to write how long that lasted. */
interface Pending {
  since: Instant | null;
  into: number[];
  index: number;
}

export interface StartupTimes {
  /** Fills in the seconds of `lost` as the pods come back. */
  next(frame: Frame, lost: readonly Lost[]): void;
  end(at: Instant | null): Map<string, number[]>;
}

export function trackStartups(first: Frame): StartupTimes {
  const starts = new Map<string, number[]>();
  const pending = new Map<string, Pending[]>();
  const waited = new Map<string, number>();

  function next({ at, capacity }: Frame, lost: readonly Lost[]): void {
    for (const { id, size, available } of capacity.groups) {
      if (size === null || available === null) continue;
      const queue = pending.get(id) ?? [];
      const own = starts.get(id) ?? [];
      const loss = lost.find(({ hash }) => hash === id)?.seconds ?? [];
      queue.push(...loss.map((_, index) => ({ since: at, into: loss, index })));
      // A cut takes the youngest pods that are not ready; how long they would have taken is not known.
      const room = Math.max(0, size - Math.min(available, size));
      const gained = Math.max(0, Math.min(available, size) - (counts.get(id) ?? 0) + loss.length);
      for (const { since, into, index } of takeFirst(queue, gained, own)) into[index] = secondsBetween(since, at);
      for (const { since } of queue.splice(room))
        waited.set(id, Math.max(waited.get(id) ?? 0, secondsBetween(since, at)));
      while (queue.length < room) queue.push({ since: at, into: own, index: own.push(NaN) - 1 });
      counts.set(id, Math.min(available, size));
      pending.set(id, queue);
      starts.set(id, own);
    }
  }

  const counts = new Map(first.capacity.groups.map(({ id, available }) => [id, available ?? 0]));
  next(first, []);
  return {
    next,
    end(at) {
      for (const [id, queue] of pending)
        for (const { since } of queue) waited.set(id, Math.max(waited.get(id) ?? 0, secondsBetween(since, at)));
      const known = [...starts.values()]
        .flat()
        .filter(Number.isFinite)
        .sort((a, b) => a - b);
      return new Map([...starts].map(([id, own]) => [id, filledIn(own, known, waited.get(id) ?? 0)]));
    },
  };
}

/** New pods are served before lost ones, which may never come back. */
function takeFirst(queue: Pending[], count: number, starts: number[]): Pending[] {
  if (!count) return [];
  const taken = queue.toSorted((a, b) => Number(b.into === starts) - Number(a.into === starts)).slice(0, count);
  for (const pod of taken) queue.splice(queue.indexOf(pod), 1);
  return taken;
}

/** Where nothing is known. Pods are slow beside a sync, and that is what matters most. */
export const DEFAULT_START_SECONDS = 5;

/** A revision none of whose pods became ready, though they waited longer than any other took, is broken. */
function filledIn(own: readonly number[], known: readonly number[], waited: number): number[] {
  if (own.length && !own.some(Number.isFinite) && waited > (known.at(-1) ?? DEFAULT_START_SECONDS)) return [Infinity];
  const typical = known[known.length >> 1] ?? DEFAULT_START_SECONDS;
  return own.length ? own.map((seconds) => (Number.isFinite(seconds) ? seconds : typical)) : [typical];
}
