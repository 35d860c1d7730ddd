// The part of Kubernetes that a simulation needs: ReplicaSets that keep their size, with pods that take time to start.
import { flatten } from '../core/collections.js';
import type { PodGroup } from '../core/model.js';
import { DEFAULT_START_SECONDS } from './starts.js';

/** A clock of whole seconds shows some starts as instant, and no pod is quicker than a sync. */
const QUICKEST_START_SECONDS = 0.25;

interface SimulatedPod {
  bornAt: number;
  readyAt: number;
}

export class SimulatedPods {
  /** Seconds since the simulation began. */
  now = 0;
  /** Pods that were born before this time are to be restarted. */
  restartAt = -Infinity;
  readonly #groups = new Map<string, SimulatedPod[]>();
  readonly #started = new Map<string, number>();

  /** `startups` has how long each group's pods take to start, in order. */
  constructor(
    groups: readonly PodGroup[],
    private readonly startups: ReadonlyMap<string, readonly number[]>,
  ) {
    for (const { id, size, available } of groups) {
      this.#groups.set(
        id,
        Array.from({ length: Math.min(available, size) }, () => ({ bornAt: -1, readyAt: 0 })),
      );
      this.resize(id, size);
    }
  }

  countsOf(id: string): Pick<PodGroup, 'available' | 'outdated'> {
    const ready = this.#ready(id);
    return { available: ready.length, outdated: ready.filter(({ bornAt }) => bornAt < this.restartAt).length };
  }

  /** Pods that are not ready go first. */
  resize(id: string, size: number): void {
    const starting = this.#groups.get(id)?.filter(({ readyAt }) => readyAt > this.now) ?? [];
    const pods = [...this.#ready(id), ...starting].slice(0, size);
    while (pods.length < size) pods.push(this.#start(id));
    this.#groups.set(id, pods);
  }

  /** Takes available pods, which come back after so many seconds each. */
  lose(id: string, seconds: readonly number[]): void {
    for (const [i, pod] of this.#ready(id).slice(0, seconds.length).entries())
      pod.readyAt = this.now + Math.max(QUICKEST_START_SECONDS, seconds[i] ?? 0);
  }

  /** Replaces so many of the pods that are to be restarted. */
  evict(id: string, count: number): void {
    const outdated = this.#ready(id).filter(({ bornAt }) => bornAt < this.restartAt);
    for (const pod of outdated.slice(0, count)) Object.assign(pod, this.#start(id));
  }

  /** When the next pod becomes available. */
  nextReady(): number {
    const times = flatten([...this.#groups.values()]).map(({ readyAt }) => readyAt);
    return times.reduce((next, time) => (time > this.now ? Math.min(next, time) : next), Infinity);
  }

  #ready(id: string): SimulatedPod[] {
    return this.#groups.get(id)?.filter(({ readyAt }) => readyAt <= this.now) ?? [];
  }

  #start(id: string): SimulatedPod {
    // A group that the record does not have starts as the latest that it does.
    const seconds = this.startups.get(id) ?? [...this.startups.values()].findLast((each) => each.length) ?? [];
    const nth = this.#started.get(id) ?? 0;
    this.#started.set(id, nth + 1);
    const takes = Math.max(QUICKEST_START_SECONDS, seconds[nth % seconds.length] ?? DEFAULT_START_SECONDS);
    return { bornAt: this.now, readyAt: this.now + takes };
  }
}
