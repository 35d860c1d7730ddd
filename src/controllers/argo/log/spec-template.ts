// The spec that a sync worked to, as a function of the variables that matter to it.
import { resolveBudgets } from '../../../kubernetes/budgets.js';
import type { Variable } from '../../../solver/max-csp.js';
import { DEFAULT_DELAY_SECONDS, type ResolvedSpec, defaultUnavailable } from '../model/spec.js';
import { type RolloutState, isPromoted } from '../model/state.js';
import type { Step } from '../rollout.js';
import type { SyncState } from './estimate.js';
import type { Marker } from './facts.js';
import { markerLine, says } from './sync.js';
import type { Variables } from './variables.js';

/** A step that the log does not name is taken to set a weight, which may be the one before. */
const UNKNOWN_STEP: Step = { setWeight: 0 };

/** No rollout has more, and a damaged log may claim any number. */
export const MOST_STEPS = 200;

export interface SpecTemplate {
  needs: Variable[];
  /** The spec under the variables' present values. Each call fills in and returns the same object. */
  fill(): ResolvedSpec;
}

function stepsAt({ sync, steps: { count, steps } }: SyncState, index: number): Step[] {
  const length = says(sync, 'no-steps-remain') ? index : (count ?? Math.max(index + 1, steps.length));
  const known: Step[] = [];
  for (let i = 0; i < Math.min(length, MOST_STEPS); i++) known.push(steps[i] ?? UNKNOWN_STEP);
  const paused = says(sync, 'pause-waited') || says(sync, 'unpaused');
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
  const previous = strategy === 'routed-canary' && sync.weights[0] ? latest(index - 1) : current;
  return (current === previous ? [current] : [current, previous]).filter((i) => steps[i] === UNKNOWN_STEP);
}

function fullWeightIn({ status, steps }: SyncState): number {
  const weights = status.canary?.weights;
  const total = (weights?.canary?.weight ?? NaN) + (weights?.stable?.weight ?? NaN);
  if (total >= 100) return weights?.additional?.length ? 100 : total;
  // With no weight on record, a step above 100 suggests the next power of ten.
  const highest = steps.steps.reduce((most, step) => Math.max(most, step?.setWeight ?? 0), 100);
  return 10 ** Math.ceil(Math.log10(highest));
}

const hasOld = ({ template }: SyncState, { replicaSets, status }: RolloutState): boolean =>
  replicaSets.some(({ hash, size }) => size > 0 && hash !== template && hash !== status.stableRS);

/** With one ReplicaSet and no resize, no budget is at work: any would move that ReplicaSet to the replicas. */
const isAlone = ({ template, sizing }: SyncState, { replicaSets, status }: RolloutState): boolean =>
  !sizing.writes.length &&
  (status.stableRS ?? template) === template &&
  replicaSets.every(({ hash, size }) => hash === template || !size);

/** The settings that are not searched for: the manifest gives them, or the sync's own lines do. */
function fixedSettings(view: SyncState, { runs, status }: RolloutState, variables: Variables): ResolvedSpec {
  const { sync } = view;
  const { manifest } = variables;
  const spec = { ...variables.defaults(view.versions) };
  spec.template = view.template ?? '';
  spec.strategy = view.strategy ?? 'canary';
  spec.steps = stepsAt(view, status.stepIndex);
  spec.paused = says(sync, 'user-paused');
  spec.abortDelaySeconds = says(sync, 'abort-delay') ? (spec.abortDelaySeconds ?? DEFAULT_DELAY_SECONDS) : null;
  spec.fullWeight = manifest?.strategy?.canary?.trafficRouting?.maxTrafficWeight ?? fullWeightIn(view);
  spec.rollbackWindow = says(sync, 'rollback-window') ? Infinity : 0;
  // A log does not show whose pods hold up a subset.
  spec.subsets = false;
  // Nor does it show all that renews the progress deadline.
  spec.deadlineSeconds = Infinity;
  if (manifest) return spec;

  const stated = (marker: Marker): number => Number(markerLine(view.sync, marker)?.fact.detail ?? Infinity);
  spec.pingPong = view.status.canary?.stablePingPong !== undefined;
  spec.delayRevisionLimit = stated('revision-limit');
  spec.backgroundFrom = runs.background ? 0 : null;
  spec.prePromotionAnalysis = runs['pre-promotion'] !== undefined;
  spec.postPromotionAnalysis = runs['post-promotion'] !== undefined;
  spec.promotionSeconds =
    view.read.controllerPause || view.status.pauseConditions?.length ? stated('auto-promotion') : 0;
  return spec;
}

export function specTemplateOf(view: SyncState, state: RolloutState, variables: Variables): SpecTemplate {
  const spec = fixedSettings(view, state, variables);
  const { strategy } = spec;
  const steps = spec.steps as Step[];
  const release = variables.release(view);
  const replicas = variables.replicas(view);
  const { surge, unavailable } = variables.budgets(view);
  const { dynamic, minPods, previewReplicas, abortKeeps } = variables;
  const mayKeep = state.status.abort && !variables.manifest && steps.some((step) => step.setCanaryScale);
  const weights = unknownWeights(view, state, steps).map((index) => ({ index, weight: variables.weight(view, index) }));

  const needs: Variable[] = [release, replicas];
  if (strategy === 'canary') needs.push(...(isAlone(view, state) ? [] : [surge, unavailable]));
  else if (strategy === 'blue-green') needs.push(previewReplicas);
  else needs.push(dynamic, minPods, ...(hasOld(view, state) ? [unavailable] : []));
  for (const { weight } of weights) needs.push(weight);
  if (mayKeep) needs.push(abortKeeps);

  function fill(): ResolvedSpec {
    const { behaviours } = release.value;
    const routed = strategy === 'routed-canary';
    const budgets = resolveBudgets(
      replicas.value,
      strategy === 'canary' ? surge.value : 1,
      unavailable.value ?? defaultUnavailable(behaviours),
    );
    spec.behaviours = behaviours;
    spec.replicas = replicas.value;
    spec.maxSurge = budgets.maxSurge;
    spec.maxUnavailable = budgets.maxUnavailable;
    spec.dynamicStableScale = routed && dynamic.value;
    if (mayKeep) spec.abortKeeps = abortKeeps.value;
    spec.minPods = routed ? minPods.value : 0;
    spec.previewReplicas = strategy === 'blue-green' ? previewReplicas.value : null;
    for (const { index, weight } of weights) steps[index] = { setWeight: weight.value };
    return spec;
  }
  return { needs, fill };
}

/** The spec with each setting that no line states and that is not searched for, since few Rollouts have it. */
export function conceivableSpecs(spec: ResolvedSpec): ResolvedSpec[] {
  const thresholds = spec.behaviours.knowsThreshold ? [1, 10, 20, 30, 40, 50, 60, 70, 80, 90] : [];
  return [
    ...thresholds.map((value) => ({ ...spec, progressThreshold: { percent: true, value } })),
    ...(spec.strategy === 'routed-canary' ? [{ ...spec, pingPong: true }] : []),
  ];
}
