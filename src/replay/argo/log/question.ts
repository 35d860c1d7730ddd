// The plan that a sync worked to, as a function of the unknowns that matter to it.
import type { RolloutSpec, Step } from '../../../domain/rollout.js';
import { type Plan, defaultUnavailable } from '../../../models/argo/plan.js';
import { type RolloutState, isPromoted, rolesOf } from '../../../models/argo/state.js';
import type { Era } from '../../../models/argo/traits.js';
import { resolveBudgets } from '../../../models/budgets.js';
import type { Lookup, Unknown } from '../../fit.js';
import type { View } from './reconstruct.js';
import { lineOf } from './syncs.js';
import type { Unknowns } from './unknowns.js';

/** A step that the log does not name is taken to set a weight, which may be the one before. */
export const UNKNOWN_STEP: Step = { setWeight: 0 };

/** No rollout has more, and a damaged log may claim any number. */
export const MOST_STEPS = 200;

export interface Question {
  needs: Unknown[];
  era: Unknown<Era>;
  plan(valueOf: Lookup): Plan;
}

function stepsAt({ sync, steps: { count, steps } }: View, index: number): Step[] {
  const length = sync.signs.includes('no-steps-remain') ? index : (count ?? Math.max(index + 1, steps.length));
  const known: Step[] = [];
  for (let i = 0; i < Math.min(length, MOST_STEPS); i++) known.push(steps[i] ?? UNKNOWN_STEP);
  return known;
}

/** The unnamed steps whose weight the sync's decisions depend on. */
function unknownWeights({ sync, strategy }: View, { status }: RolloutState, steps: readonly Step[]): number[] {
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

function fullWeightIn({ status }: View): number {
  const weights = status.canary?.weights;
  const total = (weights?.canary?.weight ?? NaN) + (weights?.stable?.weight ?? NaN);
  return total > 100 && !weights?.additional?.length ? total : 100;
}

export function questionOf(view: View, state: RolloutState, unknowns: Unknowns, spec: RolloutSpec | null): Question {
  const strategy = view.strategy ?? 'canary';
  const era = unknowns.era(view);
  const replicas = unknowns.replicas(view);
  const { surge, unavailable } = unknowns.budgets(view);
  const { dynamic, minPods, previewReplicas } = unknowns;
  const known = stepsAt(view, state.status.currentStepIndex ?? 0);
  const weights = unknownWeights(view, state, known).map((index) => ({ index, weight: unknowns.weight(view, index) }));

  const needs: Unknown[] = [era, replicas];
  if (strategy === 'canary') needs.push(surge, unavailable);
  else if (strategy === 'blue-green') needs.push(previewReplicas);
  else needs.push(dynamic, minPods, ...(rolesOf(state).old.length ? [unavailable] : []));
  for (const { weight } of weights) needs.push(weight);

  const canary = spec?.strategy?.canary;
  const routed = strategy === 'routed-canary';
  const paused = view.sync.signs.includes('user-paused');
  const abortDelay = view.sync.signs.includes('abort-delay');
  const fullWeight = canary?.trafficRouting?.maxTrafficWeight ?? fullWeightIn(view);
  function plan(valueOf: Lookup): Plan {
    const count = valueOf(replicas);
    const { maxSurge, maxUnavailable } = resolveBudgets(
      count,
      strategy === 'canary' ? valueOf(surge) : 1,
      valueOf(unavailable) ?? defaultUnavailable(valueOf(era).traits),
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
  return { needs, era, plan };
}
