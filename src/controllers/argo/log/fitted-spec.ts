import type { RolloutSpec } from '../rollout.js';
import { defaultUnavailable } from '../model/spec.js';
import type { Behaviours } from '../model/releases.js';
import type { Assignment } from '../../../solver/max-csp.js';
import { MOST_STEPS } from './spec-template.js';
import type { SyncState } from './estimate.js';
import type { Variables } from './variables.js';

/** The spec that a log implies, under one of the best assignments. Defaults are spelt out, as they differ by release. */
export function fittedSpec(
  view: SyncState,
  variables: Variables,
  valueOf: Assignment,
  given: RolloutSpec | null,
  behaviours: Behaviours,
): RolloutSpec {
  const replicas = valueOf(variables.replicas(view));
  if (given && (view.steps.given || view.strategy === 'blue-green')) return { ...given, replicas };
  if (view.strategy === 'blue-green')
    return {
      replicas,
      strategy: { blueGreen: { previewReplicaCount: valueOf(variables.previewReplicas) ?? undefined } },
    };

  const { surge, unavailable } = variables.budgets(view);
  const { count, steps: known } = view.steps;
  // The step at which the log ends has not been named, and there may be more.
  const steps = Array.from(
    { length: Math.min(count ?? known.length + 1, MOST_STEPS) },
    (_, i) => known[i] ?? { setWeight: valueOf(variables.weight(view, i)) },
  );
  const budgets = { maxSurge: valueOf(surge), maxUnavailable: valueOf(unavailable) ?? defaultUnavailable(behaviours) };
  const routing = {
    trafficRouting: {},
    dynamicStableScale: valueOf(variables.dynamic),
    minPodsPerReplicaSet: valueOf(variables.minPods),
  };
  return { replicas, strategy: { canary: { steps, ...budgets, ...(view.strategy === 'routed-canary' && routing) } } };
}
