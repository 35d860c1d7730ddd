import { secondsBetween, wholeSecond } from '../../../core/time.js';
import type { Behaviours } from '../model/releases.js';
import { defaultUnavailable } from '../model/spec.js';
import { BLUE_GREEN_PAUSE } from '../model/state.js';
import type { BlueGreenStrategy, RolloutSpec } from '../rollout.js';
import type { SyncState } from './estimate.js';
import { MOST_STEPS } from './spec-template.js';
import { markerLine } from './sync.js';
import type { Variables } from './variables.js';

/** The settings that need no search, since the log shows them at work: a pause, an analysis, a delay. */
export function settingsShown(views: readonly SyncState[]): BlueGreenStrategy {
  const shown: BlueGreenStrategy = {};
  for (const { sync, status, template } of views) {
    const timer = markerLine(sync, 'auto-promotion')?.fact.detail;
    if (timer) Object.assign(shown, { autoPromotionEnabled: true, autoPromotionSeconds: Number(timer) });
    if (status.pauseConditions?.some(({ reason }) => reason === BLUE_GREEN_PAUSE)) shown.autoPromotionEnabled ??= false;
    if (status.blueGreen?.prePromotionAnalysisRunStatus) shown.prePromotionAnalysis = {};
    if (status.blueGreen?.postPromotionAnalysisRunStatus) shown.postPromotionAnalysis = {};
    for (const { fact, at } of sync.deadlines) {
      if (fact.change !== 'set' || fact.at === null || at === null) continue;
      const delay = fact.hash === template ? 'abortScaleDownDelaySeconds' : 'scaleDownDelaySeconds';
      shown[delay] = Math.max(1, secondsBetween(wholeSecond(at), fact.at));
    }
  }
  return shown;
}

/** The spec that a log implies, under one of the best assignments. Defaults are spelt out, as they differ by release. */
export function fittedSpec(
  view: SyncState,
  variables: Variables,
  given: RolloutSpec | null,
  behaviours: Behaviours,
  shown: BlueGreenStrategy,
): RolloutSpec {
  const replicas = variables.replicas(view).value;
  if (given && (view.steps.given || view.strategy === 'blue-green')) return { ...given, replicas };
  if (view.strategy === 'blue-green')
    return {
      replicas,
      strategy: { blueGreen: { ...shown, previewReplicaCount: variables.previewReplicas.value ?? undefined } },
    };

  const { surge, unavailable } = variables.budgets(view);
  const { count, steps: known } = view.steps;
  // The step at which the log ends has not been named, and there may be more.
  const steps = Array.from(
    { length: Math.min(count ?? known.length + 1, MOST_STEPS) },
    (_, i) => known[i] ?? { setWeight: variables.weight(view, i).value },
  );
  const budgets = { maxSurge: surge.value, maxUnavailable: unavailable.value ?? defaultUnavailable(behaviours) };
  const routing = {
    trafficRouting: {},
    scaleDownDelaySeconds: shown.scaleDownDelaySeconds,
    abortScaleDownDelaySeconds: shown.abortScaleDownDelaySeconds,
    dynamicStableScale: variables.dynamic.value,
    minPodsPerReplicaSet: variables.minPods.value,
  };
  return { replicas, strategy: { canary: { steps, ...budgets, ...(view.strategy === 'routed-canary' && routing) } } };
}
