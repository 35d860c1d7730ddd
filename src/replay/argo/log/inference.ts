// Fits the unknown settings to a log, and answers for each sync from that fit.
import type { Judged } from '../../../domain/frame.js';
import type { RolloutSpec } from '../../../domain/rollout.js';
import type { Modelled } from '../scene.js';
import { type Contradiction, bestAttempt } from './attempts.js';
import { type Promises, promisesOf } from './promises.js';
import { questionOf } from './question.js';
import type { View } from './reconstruct.js';
import { sameSettings } from './repeats.js';
import { stateLeft } from './states.js';
import { statedUnavailable } from './unknowns.js';

export interface Inference {
  contradiction: Contradiction | null;
  decisionsAt(index: number): Judged[];
  promisesAt(view: View): Promises;
  /** What the sync leaves, under one of the best assignments. */
  modelAt(view: View): Modelled | null;
}

export function infer(views: readonly View[], manifest: RolloutSpec | null): Inference {
  const [attempt, contradiction] = bestAttempt(views, manifest);
  const { spec, unknowns, cases, fitted } = attempt;
  const stated = views.some(statedUnavailable);
  let last: { view: View; promises: Promises } | undefined;

  function promisesAt(view: View): Promises {
    if (!last || !sameSettings(last.view, view)) last = { view, promises: promisesOf(view, attempt, stated) };
    return last.promises;
  }

  function modelAt(view: View): Modelled | null {
    const { sync, sizing, splits, strategy, template, partial } = view;
    if (!sizing.known || !splits || strategy === null || template === null) return null;
    const state = stateLeft(view);
    const question = questionOf(view, state, unknowns, spec);
    const { replicas } = promisesAt(view).settings;
    const exact =
      !partial &&
      !fitted.exhausted &&
      !sync.error &&
      sync.end !== null &&
      !splits.rivals.length &&
      replicas.min === replicas.max;
    return { plan: question.plan(fitted.best), state, era: fitted.best(question.era), exact };
  }

  return {
    contradiction,
    promisesAt,
    modelAt,
    decisionsAt: (index) => cases[index]?.map((judge) => judge(fitted)) ?? [],
  };
}
