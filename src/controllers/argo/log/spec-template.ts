// The spec that a sync worked to, as a function of the variables that matter to it.
import { resolveBudgets } from '../../../kubernetes/budgets.js';
import type { Assignment, Variable } from '../../../solver/max-csp.js';
import { type ReleaseRange, releaseRangeOf } from '../model/releases.js';
import { DEFAULT_DELAY_SECONDS, type ResolvedSpec, defaultUnavailable, resolveSpec } from '../model/spec.js';
import { type RolloutState, isPromoted } from '../model/state.js';
import type { RolloutSpec, Step } from '../rollout.js';
import type { SyncState } from './estimate.js';
import { lineOf } from './syncs.js';
import type { Variables } from './variables.js';

/** A step that the log does not name is taken to set a weight, which may be the one before. */
export const UNKNOWN_STEP: Step = { setWeight: 0 };

/** No rollout has more, and a damaged log may claim any number. */
export const MOST_STEPS = 200;

export interface SpecTemplate {
  needs: Variable[];
  release: Variable<ReleaseRange>;
  resolve(valueOf: Assignment): ResolvedSpec;
}

function stepsAt({ sync, steps: { count, steps } }: SyncState, index: number): Step[] {
  const length = sync.markers.includes('no-steps-remain') ? index : (count ?? Math.max(index + 1, steps.length));
  const known: Step[] = [];
  for (let i = 0; i < Math.min(length, MOST_STEPS); i++) known.push(steps[i] ?? UNKNOWN_STEP);
  const paused = sync.markers.includes('pause-waited') || sync.markers.includes('unpaused');
  if (paused && known[index] === UNKNOWN_STEP) known[index] = { pause: {} };
  return known;
}

/** The unnamed steps whose weight the sync's decisions depend on. */
function unknownWeights({ sync, strategy }: SyncState, { status }: RolloutState, steps: readonly Step[]): number[] {
  if (
    strategy === 'blue-green' ||
    isPromoted(status) ||
    status.promoteFull ||
    status.abort ||
    !steps.includes(UNKNOWN_STEP)
  )
    return [];
  const index = status.stepIndex;
  const latest = (at: number): number => steps.findLastIndex((step, i) => i <= at && step.setWeight !== undefined);
  const current = index < steps.length ? latest(index) : -1;
  // A routed canary holds the previous weight until the step's pods are there.
  const previous = strategy === 'routed-canary' && lineOf(sync, 'weight') ? latest(index - 1) : current;
  return (current === previous ? [current] : [current, previous]).filter((i) => steps[i] === UNKNOWN_STEP);
}

function fullWeightIn({ status }: SyncState): number {
  const weights = status.canary?.weights;
  const total = (weights?.canary?.weight ?? NaN) + (weights?.stable?.weight ?? NaN);
  return total > 100 && !weights?.additional?.length ? total : 100;
}

const hasOld = ({ template }: SyncState, { replicaSets, status }: RolloutState): boolean =>
  replicaSets.some(({ hash, size }) => size > 0 && hash !== template && hash !== status.stableRS);

/** The settings that are not searched for: the manifest gives them, or the sync's own lines do. */
function fixedSettings(view: SyncState, { runs }: RolloutState, spec: RolloutSpec | null): ResolvedSpec {
  const { markers } = view.sync;
  const settings = resolveSpec(spec ?? {}, view.template ?? '', releaseRangeOf(view.versions.max).behaviours);
  settings.paused = markers.includes('user-paused');
  settings.abortDelaySeconds = markers.includes('abort-delay')
    ? (settings.abortDelaySeconds ?? DEFAULT_DELAY_SECONDS)
    : null;
  settings.fullWeight = spec?.strategy?.canary?.trafficRouting?.maxTrafficWeight ?? fullWeightIn(view);
  // A log shows neither the order in which ReplicaSets were made, nor whose pods hold up a subset.
  settings.rollbackWindow = 0;
  settings.subsets = false;
  if (spec) return settings;
  settings.backgroundFrom = runs.background ? 0 : null;
  settings.prePromotionAnalysis = runs['pre-promotion'] !== undefined;
  settings.postPromotionAnalysis = runs['post-promotion'] !== undefined;
  settings.promotionSeconds = view.read.controllerPause || view.status.pauseConditions?.length ? Infinity : 0;
  return settings;
}

export function specTemplateOf(
  view: SyncState,
  state: RolloutState,
  variables: Variables,
  spec: RolloutSpec | null,
): SpecTemplate {
  const strategy = view.strategy ?? 'canary';
  const release = variables.release(view);
  const replicas = variables.replicas(view);
  const { surge, unavailable } = variables.budgets(view);
  const { dynamic, minPods, previewReplicas } = variables;
  const known = stepsAt(view, state.status.stepIndex);
  const weights = unknownWeights(view, state, known).map((index) => ({ index, weight: variables.weight(view, index) }));

  const needs: Variable[] = [release, replicas];
  if (strategy === 'canary') needs.push(surge, unavailable);
  else if (strategy === 'blue-green') needs.push(previewReplicas);
  else needs.push(dynamic, minPods, ...(hasOld(view, state) ? [unavailable] : []));
  for (const { weight } of weights) needs.push(weight);

  const routed = strategy === 'routed-canary';
  const fixed = fixedSettings(view, state, spec);

  function resolve(valueOf: Assignment): ResolvedSpec {
    const { behaviours } = valueOf(release);
    const count = valueOf(replicas);
    const budgets = resolveBudgets(
      count,
      strategy === 'canary' ? valueOf(surge) : 1,
      valueOf(unavailable) ?? defaultUnavailable(behaviours),
    );
    let steps = known;
    for (const { index, weight } of weights) steps = steps.with(index, { setWeight: valueOf(weight) });
    return {
      ...fixed,
      behaviours,
      strategy,
      replicas: count,
      maxSurge: budgets.maxSurge,
      maxUnavailable: budgets.maxUnavailable,
      steps,
      dynamicStableScale: routed && valueOf(dynamic),
      minPods: routed ? valueOf(minPods) : 0,
      previewReplicas: strategy === 'blue-green' ? valueOf(previewReplicas) : null,
    };
  }
  return { needs, release, resolve };
}
