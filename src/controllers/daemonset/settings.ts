import { groupBy } from '../../core/collections.js';
import { plusSeconds } from '../../core/time.js';
import { type Budgets, podsOf } from '../../kubernetes/budgets.js';
import type { DaemonSet, Pod } from '../../kubernetes/objects.js';

/** Both round up, against the number of nodes that should run the pod. */
export function budgetsOf({ spec }: DaemonSet, nodes: number): Budgets {
  const { maxSurge: surge = 0, maxUnavailable: unavailable = 1 } = spec.updateStrategy?.rollingUpdate ?? {};
  const maxSurge = podsOf(surge, nodes, Math.ceil);
  const allowed = podsOf(unavailable, nodes, Math.ceil);
  return { maxSurge, maxUnavailable: Math.min(nodes, maxSurge || allowed ? allowed : 1) };
}

/**
 * The nodes that use up the surge: a pod is starting there beside one of another revision, which was available when
 * it was made. The replacement of an unavailable pod is free.
 */
export function surgingNodes({ spec }: DaemonSet, pods: readonly Pod[]): string[] {
  const surges = (newRS: Pod, old: Pod): boolean =>
    !newRS.ready &&
    old.ready &&
    newRS.hash !== old.hash &&
    newRS.createdAt !== null &&
    old.readySince !== null &&
    plusSeconds(old.readySince, spec.minReadySeconds ?? 0) < newRS.createdAt;
  return [...groupBy(pods, ({ node }) => node)].flatMap(([node, own]) =>
    node !== null && own.some((newRS) => own.some((old) => surges(newRS, old))) ? node : [],
  );
}
