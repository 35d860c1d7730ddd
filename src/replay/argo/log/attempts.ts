// Which settings a log is held against: the manifest's, unless the log contradicts them; else those that fit best.
import type { RolloutSpec } from '../../../domain/rollout.js';
import { DEFAULT_SURGE, defaultUnavailable, strategyOf } from '../../../models/argo/plan.js';
import { resolveBudgets } from '../../../models/budgets.js';
import { type Fit, fit } from '../../fit.js';
import type { View } from './reconstruct.js';
import { type Case, trialsOf } from './trials.js';
import { type Budgeting, type Unknowns, statedUnavailable, unknownsOf } from './unknowns.js';

export interface Attempt {
  /** Null if the settings are inferred. */
  spec: RolloutSpec | null;
  unknowns: Unknowns;
  cases: Case[][];
  fitted: Fit;
}

/** The first view that the manifest cannot be squared with, and what differs. */
export interface Contradiction {
  view: View;
  what: string;
}

/** A manifest is set aside only if other settings explain at least this many more syncs. One could be a fault. */
const OVERRULES_MANIFEST = 2;

function attempt(views: readonly View[], spec: RolloutSpec | null, budgeting: Budgeting, everyEra = false): Attempt {
  const unknowns = unknownsOf(views, spec, budgeting, everyEra);
  const { cases, trials } = trialsOf(views, unknowns, spec);
  const fitted = fit(trials);
  const mayBeOlder =
    fitted.misfits > 0 && !fitted.exhausted && !everyEra && views.some(({ versions }) => versions.min < versions.max);
  const older = mayBeOlder && attempt(views, spec, budgeting, true);
  return older && !older.fitted.exhausted ? older : { spec, unknowns, cases, fitted };
}

function inferred(views: readonly View[]): Attempt {
  const shared = attempt(views, null, 'shared');
  if (!shared.fitted.misfits || shared.fitted.exhausted || new Set(views.map(({ template }) => template)).size <= 2)
    return shared;
  const edited = attempt(views, null, 'by-revision');
  return edited.fitted.misfits < shared.fitted.misfits ? edited : shared;
}

/** What a line states outright, and the manifest has otherwise. */
function statedDifference(view: View, spec: RolloutSpec, { unknowns, fitted }: Attempt): string | null {
  if (view.strategy !== strategyOf(spec)) return 'strategy';
  const canary = spec.strategy?.canary;
  const stated = statedUnavailable(view);
  if (!canary || !stated) return null;
  const [replicas, pods] = stated;
  const unavailable = canary.maxUnavailable ?? defaultUnavailable(fitted.best(unknowns.era(view)).traits);
  const given = resolveBudgets(replicas, canary.maxSurge ?? DEFAULT_SURGE, unavailable);
  return given.maxUnavailable === pods ? null : 'maxUnavailable';
}

export function bestAttempt(views: readonly View[], spec: RolloutSpec | null): [Attempt, Contradiction | null] {
  if (!spec) return [inferred(views), null];
  const given = attempt(views, spec, 'given');
  for (const view of views) {
    const what = statedDifference(view, spec, given);
    if (what) return [inferred(views), { view, what }];
  }
  const free = given.fitted.misfits < OVERRULES_MANIFEST ? given : inferred(views);
  if (given.fitted.misfits - free.fitted.misfits < OVERRULES_MANIFEST) return [given, null];
  const misfit = given.cases.findIndex((cases) => cases.some((judge) => judge(given.fitted).result === 'diverged'));
  return [free, { view: views[Math.max(0, misfit)] as View, what: 'sizing' }];
}
