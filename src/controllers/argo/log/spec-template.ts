// The plan that a sync worked to, as a function of the variables that matter to it.
import type { RolloutSpec, Step } from '../rollout.js';
import { type ResolvedSpec, defaultUnavailable } from '../model/spec.js';
import { type RolloutState, isPromoted, rolesOf } from '../model/state.js';
import type { ReleaseRange } from '../model/releases.js';
import { resolveBudgets } from '../../../kubernetes/budgets.js';
import type { Assignment, Variable } from '../../../solver/max-csp.js';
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
  resolved(valueOf: Assignment): ResolvedSpec;
}

function stepsAt({ sync, steps: { count, steps } }: SyncState, index: number): Step[] {
  const length = sync.markers.includes('no-steps-remain') ? index : (count ?? Math.max(index + 1, steps.length));
  const known: Step[] = [];
  for (let i = 0; i < Math.min(length, MOST_STEPS); i++) known.push(steps[i] ?? UNKNOWN_STEP);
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
  const index = status.currentStepIndex ?? 0;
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
  const known = stepsAt(view, state.status.currentStepIndex ?? 0);
  const weights = unknownWeights(view, state, known).map((index) => ({ index, weight: variables.weight(view, index) }));

  const needs: Variable[] = [release, replicas];
  if (strategy === 'canary') needs.push(surge, unavailable);
  else if (strategy === 'blue-green') needs.push(previewReplicas);
  else needs.push(dynamic, minPods, ...(rolesOf(state).old.length ? [unavailable] : []));
  for (const { weight } of weights) needs.push(weight);

  const canary = spec?.strategy?.canary;
  const routed = strategy === 'routed-canary';
  const paused = view.sync.markers.includes('user-paused');
  const abortDelay = view.sync.markers.includes('abort-delay');
  const fullWeight = canary?.trafficRouting?.maxTrafficWeight ?? fullWeightIn(view);
  function resolved(valueOf: Assignment): ResolvedSpec {
    const count = valueOf(replicas);
    const { maxSurge, maxUnavailable } = resolveBudgets(
      count,
      strategy === 'canary' ? valueOf(surge) : 1,
      valueOf(unavailable) ?? defaultUnavailable(valueOf(release).behaviours),
    );
    let steps = known;
    for (const { index, weight } of weights) steps = steps.with(index, { setWeight: valueOf(weight) });
    return {
      strategy,
      replicas: count,
      maxSurge,
      maxUnavailable,
      paused,
      steps,
      fullWeight,
      dynamicStableScale: routed && valueOf(dynamic),
      minPods: routed ? valueOf(minPods) : 0,
      previewReplicas: strategy === 'blue-green' ? valueOf(previewReplicas) : null,
      abortDelay,
      abortKeeps: canary?.abortScaleDownDelaySeconds === 0,
      progressThreshold: canary?.replicaProgressThreshold !== undefined,
    };
  }
  return { needs, release, resolved };
}
