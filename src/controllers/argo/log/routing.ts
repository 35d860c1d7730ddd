// Where a log says that Services, subsets and the router send a Rollout's traffic.
import { type SourceRef, refOf } from '../../../core/record.js';
import type { RolloutSpec } from '../rollout.js';
import type { Routing } from '../snapshot.js';
import type { SyncState } from './estimate.js';

interface Routed {
  routing: Routing;
  /** How it stood between two of the sync's writes: its subsets switched, and its weight not yet. */
  passing: { routing: Routing; ref: SourceRef } | null;
}

export function trackRouting(spec: RolloutSpec | null): (view: SyncState) => Routed {
  const selectors = new Map<string | undefined, string>();
  let routing: Routing = {};
  return ({ sync, status }) => {
    const { canary, stable } = status.canary?.weights ?? {};
    let switched: Routed['passing'] = null;
    let passing: Routed['passing'] = null;
    for (const line of sync.lines) {
      const { fact } = line;
      if (fact.type === 'subsets') {
        routing = { ...routing, canary: fact.canary, stable: fact.stable };
        switched = { routing, ref: refOf(line) };
      } else if (fact.type === 'selector') {
        selectors.set(fact.service, fact.to);
      } else if (fact.type === 'weight' && (fact.router || routing.weight !== undefined)) {
        passing ??= switched;
        routing = { ...routing, weight: fact.to };
      }
    }
    if (!selectors.size) return { routing, passing };
    const named = spec?.strategy?.canary;
    const services = {
      canary: selectors.get(canary?.serviceName ?? named?.canaryService),
      stable: selectors.get(stable?.serviceName ?? named?.stableService),
    };
    return { routing: { ...services, ...routing }, passing };
  };
}
