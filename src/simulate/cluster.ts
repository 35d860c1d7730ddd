// The part of Kubernetes that a simulation needs: ReplicaSets that keep their size, with pods that take time to start.
import { flatten, sum } from '../core/collections.js';
import type { Group } from '../core/frame.js';
import { DEFAULT_START_SECONDS } from './starts.js';

/** A clock of whole seconds shows some starts as instant, and no pod is quicker than a sync. */
const QUICKEST_START_SECONDS = 0.25;

interface SimulatedPod {
  bornAt: number;
  readyAt: number;
}

export interface SimulatedCluster {
  /** Seconds since the simulation began. */
  now: number;
  hashes(): string[];
  size(hash: string): number;
  available(hash?: string): number;
  resize(hash: string, size: number): void;
  /** Takes available pods, which come back after so many seconds each. */
  lose(hash: string, seconds: readonly number[]): void;
  /** Replaces one pod that was born before a time; false if there is none. */
  restart(before: number): boolean;
  /** When the next pod becomes available. */
  nextReady(): number;
}

export function clusterOf(groups: readonly Group[], starts: ReadonlyMap<string, readonly number[]>): SimulatedCluster {
  const sets = new Map<string, SimulatedPod[]>();
  const started = new Map<string, number>();
  const isReady = ({ readyAt }: SimulatedPod): boolean => readyAt <= cluster.now;

  function start(hash: string): SimulatedPod {
    const [seconds = [], nth = 0] = [starts.get(hash), started.get(hash)];
    started.set(hash, nth + 1);
    return {
      bornAt: cluster.now,
      readyAt: cluster.now + Math.max(QUICKEST_START_SECONDS, seconds[nth % seconds.length] ?? DEFAULT_START_SECONDS),
    };
  }

  const cluster: SimulatedCluster = {
    now: 0,
    hashes: () => [...sets.keys()],
    size: (hash) => sets.get(hash)?.length ?? 0,
    available: (hash) =>
      (hash === undefined ? flatten([...sets.values()]) : (sets.get(hash) ?? [])).filter(isReady).length,
    resize(hash, size) {
      // Pods that are not ready go first.
      const pods = (sets.get(hash) ?? []).toSorted((a, b) => Number(isReady(b)) - Number(isReady(a))).slice(0, size);
      while (pods.length < size) pods.push(start(hash));
      sets.set(hash, pods);
    },
    lose(hash, seconds) {
      const pods = sets.get(hash)?.filter(isReady) ?? [];
      for (const [i, pod] of pods.slice(0, seconds.length).entries())
        pod.readyAt = cluster.now + Math.max(QUICKEST_START_SECONDS, seconds[i] ?? 0);
    },
    restart(before) {
      for (const [hash, pods] of sets) {
        const old = pods.findIndex(({ bornAt }) => bornAt < before);
        if (old >= 0) return Boolean((pods[old] = start(hash)));
      }
      return false;
    },
    nextReady: () =>
      flatten([...sets.values()]).reduce(
        (next, { readyAt }) => (readyAt > cluster.now ? Math.min(next, readyAt) : next),
        Infinity,
      ),
  };
  for (const { id, size, available } of groups) {
    const ready = Math.min(available ?? size ?? 0, size ?? 0);
    sets.set(
      id,
      Array.from({ length: ready }, () => ({ bornAt: -1, readyAt: 0 })),
    );
    cluster.resize(id, size ?? 0);
  }
  return cluster;
}

export const podsIn = (cluster: SimulatedCluster): number => sum(cluster.hashes(), (hash) => cluster.size(hash));
