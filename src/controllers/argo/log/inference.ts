// Fits the unknown settings to a log, and answers for each sync from that fit.
import type { CheckedDecision } from '../../../core/frame.js';
import type { RolloutSpec } from '../rollout.js';
import type { Modelled } from '../snapshot.js';
import { type SpecBounds, boundsOf } from './bounds.js';
import type { SyncState } from './estimate.js';
import { settingsShown } from './fitted-spec.js';
import { type Contradiction, bestHypothesis } from './hypotheses.js';
import { specTemplateOf } from './spec-template.js';
import { stateLeft } from './states.js';
import { statedUnavailable } from './variables.js';

export interface Inference {
  contradiction: Contradiction | null;
  /** No settings explain every sync. */
  diverges: boolean;
  decisionsAt: (index: number) => CheckedDecision[];
  boundsAt(view: SyncState): SpecBounds;
  /** What the sync leaves, under one of the best assignments. */
  modelAt(view: SyncState): Modelled | null;
}

const sameSettings = (a: SyncState, b: SyncState): boolean =>
  a.interval === b.interval && a.versions === b.versions && a.strategy === b.strategy && a.steps === b.steps;

export function inferSpec(views: readonly SyncState[], manifest: RolloutSpec | null, explains: boolean): Inference {
  const [hypothesis, contradiction] = bestHypothesis(views, manifest);
  const { variables, pending, fitted } = hypothesis;
  const shown = settingsShown(views);
  const stated = views.some(statedUnavailable);
  let last: { view: SyncState; bounds: SpecBounds } | undefined;

  function boundsAt(view: SyncState): SpecBounds {
    const stands = last && sameSettings(last.view, view) && variables.budgets(last.view) === variables.budgets(view);
    if (!last || !stands) last = { view, bounds: boundsOf(view, hypothesis, stated, shown) };
    return last.bounds;
  }

  function modelAt(view: SyncState): Modelled | null {
    const { sync, sizing, allocations, strategy, template, partial } = view;
    if (!sizing.known || !allocations || strategy === null || template === null) return null;
    const state = stateLeft(view);

    const { replicas } = boundsAt(view).settings;
    // Where the model fails to explain one sync, what it expects of another is no proof.
    const exact =
      !partial &&
      !fitted.exhausted &&
      fitted.cost === 0 &&
      !sync.error &&
      sync.end !== null &&
      !allocations.rivals.length &&
      replicas.min === replicas.max;
    return {
      spec: specTemplateOf(view, state, variables).fill(),
      state,
      now: sync.at,
      release: variables.release(view).value,
      exact,
    };
  }

  return {
    contradiction,
    diverges: fitted.cost > 0,
    boundsAt,
    modelAt,
    decisionsAt: (index) => pending[index]?.map((judge) => judge(fitted, explains)) ?? [],
  };
}
