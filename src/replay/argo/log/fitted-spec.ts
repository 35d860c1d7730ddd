import type { RolloutSpec } from '../../../domain/rollout.js';
import { defaultUnavailable } from '../../../models/argo/plan.js';
import type { Traits } from '../../../models/argo/traits.js';
import type { Lookup } from '../../fit.js';
import { MOST_STEPS } from './question.js';
import type { View } from './reconstruct.js';
import type { Unknowns } from './unknowns.js';

/** The spec that a log implies, under one of the best assignments. Defaults are spelt out, as they differ by release. */
export function fittedSpec(
  view: View,
  unknowns: Unknowns,
  valueOf: Lookup,
  given: RolloutSpec | null,
  traits: Traits,
): RolloutSpec {
  const replicas = valueOf(unknowns.replicas(view));
  if (given && (view.steps.given || view.strategy === 'blue-green')) return { ...given, replicas };
  if (view.strategy === 'blue-green')
    return {
      replicas,
      strategy: { blueGreen: { previewReplicaCount: valueOf(unknowns.previewReplicas) ?? undefined } },
    };

  const { surge, unavailable } = unknowns.budgets(view);
  const { count, steps: known } = view.steps;
  // The step at which the log ends has not been named, and there may be more.
  const steps = Array.from(
    { length: Math.min(count ?? known.length + 1, MOST_STEPS) },
    (_, i) => known[i] ?? { setWeight: valueOf(unknowns.weight(view, i)) },
  );
  const budgets = { maxSurge: valueOf(surge), maxUnavailable: valueOf(unavailable) ?? defaultUnavailable(traits) };
  const routing = {
    trafficRouting: {},
    dynamicStableScale: valueOf(unknowns.dynamic),
    minPodsPerReplicaSet: valueOf(unknowns.minPods),
  };
  return { replicas, strategy: { canary: { steps, ...budgets, ...(view.strategy === 'routed-canary' && routing) } } };
}
