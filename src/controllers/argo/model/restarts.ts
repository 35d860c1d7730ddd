import { sum } from '../../../core/collections.js';
import type { SyncContext } from './sync.js';

/** Evicts pods that are older than `restartAt`, as many as the budget allows and at least one. Returns whether any. */
export function restartPods({ spec, read, writes, stable, newRS, old }: SyncContext): boolean {
  if (!read.replicaSets.some(({ outdated }) => outdated > 0)) return false;
  const wanted = Math.max(
    spec.replicas,
    sum(read.replicaSets, ({ size }) => size),
  );
  const budget = sum(read.replicaSets, ({ available }) => available) - (wanted - Math.max(spec.maxUnavailable, 1));
  let left = budget;
  for (const replicaSet of [stable, newRS, ...old]) {
    const pods = Math.min(left, replicaSet?.outdated ?? 0);
    if (!replicaSet || pods <= 0) continue;
    writes.push({ kind: 'eviction', target: replicaSet.hash, from: null, to: pods });
    left -= pods;
  }
  return left < budget;
}
