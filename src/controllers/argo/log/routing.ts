// Where a log says that Services, subsets and the router send a Rollout's traffic.
import { type SourceRef, refOf } from '../../../core/record.js';
import type { RolloutSpec } from '../rollout.js';
import type { Routing } from '../snapshot.js';
import { isFullyPromoted } from '../status.js';
import type { SyncState } from './estimate.js';
import { says } from './sync.js';

interface Routed {
  routing: Routing;
  /** How it stood between two of the sync's writes: its subsets switched, and its weight not yet. */
  passing: { routing: Routing; ref: SourceRef } | null;
}

export interface RoutingState {
  /** What each Service selects, by its name. */
  selectors: Map<string | undefined, string>;
  /** The subsets and the weight. */
  router: Routing;
}

export const initRouting = (): RoutingState => ({ selectors: new Map(), router: {} });

export function trackRouting(state: RoutingState, { sync, read, status }: SyncState, spec: RolloutSpec | null): Routed {
  const { selectors } = state;
  let switched: Routed['passing'] = null;
  let passing: Routed['passing'] = null;
  const routes =
    sync.subsets.length + sync.selectors.length + sync.weights.length > 0 ||
    says(sync, 'header-route') ||
    says(sync, 'routes-removed');
  for (const line of routes ? sync.lines : []) {
    const { fact } = line;
    if (fact.type === 'subsets') {
      state.router = { ...state.router, canary: fact.canary, stable: fact.stable };
      switched = { routing: state.router, ref: refOf(line) };
    } else if (fact.type === 'marker' && (fact.marker === 'header-route' || fact.marker === 'routes-removed')) {
      state.router = { ...state.router, headerRoute: fact.detail };
    } else if (fact.type === 'selector') {
      selectors.set(fact.service, fact.to);
    } else if (fact.type === 'weight' && (fact.router || state.router.weight !== undefined)) {
      passing ??= switched;
      state.router = { ...state.router, weight: fact.to };
    }
  }
  // Early releases do not log that they remove it.
  if (state.router.headerRoute && (status.abort || isFullyPromoted(status)))
    state.router = { ...state.router, headerRoute: undefined };
  // The roles have changed, and the weight with them.
  if (read.canary?.stablePingPong !== status.canary?.stablePingPong) state.router = { ...state.router, weight: 0 };
  if (!selectors.size) return { routing: state.router, passing };
  const { canary, stable } = status.canary?.weights ?? {};
  const named = spec?.strategy?.canary;
  const services = {
    canary: selectors.get(canary?.serviceName ?? named?.canaryService),
    stable: selectors.get(stable?.serviceName ?? named?.stableService),
  };
  return { routing: { ...services, ...state.router }, passing };
}
