import type { ModelWrite, Reconciled } from '../../../core/model.js';
import type { Instant } from '../../../core/time.js';
import { roll } from './rolling.js';
import { onlyScales, scale } from './scaling.js';
import { type DeploymentSettings, type Resize, type SetState, type Sets, ceilingOf, resize, sortOut } from './state.js';

/** The resizes of one sync, in order, with those that only stamp a ReplicaSet. None if the controller waits. */
export function resizesOf(settings: DeploymentSettings, replicaSets: readonly SetState[]): Resize[] {
  const sets = sortOut(settings, replicaSets);
  if (onlyScales(settings, replicaSets)) return scale(settings, sets);
  return settings.strategy === 'recreate' ? recreate(settings, sets) : roll(settings, sets);
}

/** A ReplicaSet that it creates goes by the template's digest, and its write has no `from`. */
export function reconcile(
  settings: DeploymentSettings,
  replicaSets: readonly SetState[],
  now: Instant | null,
): Reconciled<readonly SetState[]> {
  const { template, replicas } = settings;
  const stamp = { desiredReplicas: replicas, maxReplicas: ceilingOf(settings) };
  const writes: ModelWrite[] = [];
  let next = replicaSets;
  for (const { target, from, to, why } of resizesOf(settings, replicaSets)) {
    if (target === null)
      next = [...next, { hash: template, template, createdAt: now, size: to, pods: 0, available: 0, ...stamp }];
    else next = next.map((set) => (set.hash === target ? { ...set, size: to, ...stamp } : set));
    if (from !== to)
      writes.push({ kind: 'resize', target: target ?? template, from: target === null ? null : from, to, why });
  }
  return { writes, next, requeueAt: null };
}

function recreate({ replicas }: DeploymentSettings, { newRS, old }: Sets): Resize[] {
  if (old.some(({ size, pods }) => size > 0 || pods > 0))
    return old.filter(({ size }) => size > 0).map((set) => resize(set, 0, 'Recreate removes every old pod first'));
  return newRS?.size === replicas ? [] : [resize(newRS, replicas, `no old pod is left, so all ${replicas} may start`)];
}
