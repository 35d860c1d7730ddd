// Each Service or subset that takes a Rollout's traffic, with the pods behind it.
import { sum } from '../../core/collections.js';
import type { Route } from '../../core/frame.js';
import { headerRouteOf } from '../../kubernetes/routers.js';
import type { RolloutSnapshot } from './snapshot.js';
import { isFullyPromoted, recordedWeight, stableHash } from './status.js';

export function routesIn({
  strategy,
  routing,
  status,
  capacity,
  settings,
  steps,
  model,
  template,
}: RolloutSnapshot): Route[] {
  if (strategy === 'canary' || capacity.available === null || capacity.floor === null) return [];
  const replicas = settings.replicas.min;
  if (strategy === 'blue-green') {
    const observed = routing.active !== undefined;
    return [
      { name: 'active', share: 100, available: capacity.available, needed: replicas, undersized: false, observed },
    ];
  }
  // With the router not on record, it is still plain where traffic goes at rest, and that no pod is too few.
  const weight =
    routing.weight ?? recordedWeight(status) ?? (isFullyPromoted(status) || !capacity.available ? 0 : undefined);
  if (strategy !== 'routed-canary' || weight === undefined) return [];

  const behind = (hash: string | null | undefined): number | null => {
    if (hash === null || capacity.available === 0) return capacity.available;
    const group = capacity.groups.find(({ id }) => id === hash);
    if (hash === undefined) return null;
    // Where some ReplicaSet may be missing, one that is on record still has its own pods.
    if (!model) return capacity.from === 'log' ? null : (group?.available ?? null);
    // Where the allocation of the pods is a guess, only an empty ReplicaSet is certain.
    return capacity.from !== 'log' || model.exact || !group?.size ? (group?.available ?? 0) : null;
  };
  const { canary, stable, additional = [] } = status.canary?.weights ?? {};
  const full = model?.spec.fullWeight ?? 100;
  const routeOf = (name: string, part: number, hash: string | null | undefined): Route => ({
    name,
    share: (100 * part) / full,
    available: behind(hash),
    needed: Math.ceil((replicas * part) / full),
    undersized:
      name === 'canary' && (steps.some((step) => step?.setCanaryScale) || Boolean(model?.spec.progressThreshold)),
    observed: routing.weight !== undefined,
  });
  const rest = full - weight - sum(additional, (destination) => destination.weight ?? 0);
  const canaryRoute = routeOf(
    'canary',
    weight,
    routing.canary === undefined ? (canary?.podTemplateHash ?? template) : routing.canary,
  );
  const routes = [
    canaryRoute,
    routeOf(
      'stable',
      rest,
      routing.stable === undefined ? (stableHash(status) ?? stable?.podTemplateHash) : routing.stable,
    ),
  ];
  return routing.headerRoute === undefined ? routes : [...routes, headerRouteOf(routing.headerRoute, canaryRoute)];
}
