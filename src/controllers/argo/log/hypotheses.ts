// Which settings a log is held against: the manifest's, unless the log contradicts them; else those that fit best.
import { resolveBudgets } from '../../../kubernetes/budgets.js';
import { type Fit, solveMaxCsp } from '../../../solver/max-csp.js';
import { DEFAULT_SURGE, defaultUnavailable, strategyOf } from '../model/spec.js';
import type { RolloutSpec } from '../rollout.js';
import { type PendingDecision, buildConstraints } from './constraints.js';
import type { SyncState } from './estimate.js';
import { type Budgeting, type Variables, statedUnavailable, variablesOf } from './variables.js';

export interface Hypothesis {
  /** Null if the settings are inferred. */
  spec: RolloutSpec | null;
  variables: Variables;
  pending: (readonly PendingDecision[])[];
  fitted: Fit;
}

/** The first view that the manifest cannot be squared with, and what differs. */
export interface Contradiction {
  view: SyncState;
  what: string;
}

/** A manifest is set aside only if other settings explain at least this many more syncs. One could be a fault. */
const OVERRULES_MANIFEST = 2;

function hypothesis(
  views: readonly SyncState[],
  spec: RolloutSpec | null,
  budgeting: Budgeting,
  everyRelease = false,
): Hypothesis {
  const variables = variablesOf(views, spec, budgeting, everyRelease);
  const { pending, constraints } = buildConstraints(views, variables);
  const fitted = solveMaxCsp(constraints);
  const mayBeOlder =
    fitted.cost > 0 && !fitted.exhausted && !everyRelease && views.some(({ versions }) => versions.min < versions.max);
  const older = mayBeOlder && hypothesis(views, spec, budgeting, true);
  return older && !older.fitted.exhausted ? older : { spec, variables, pending, fitted };
}

function inferred(views: readonly SyncState[]): Hypothesis {
  const shared = hypothesis(views, null, 'shared');
  if (!shared.fitted.cost || shared.fitted.exhausted || new Set(views.map(({ template }) => template)).size <= 2)
    return shared;
  const edited = hypothesis(views, null, 'by-revision');
  return edited.fitted.cost < shared.fitted.cost ? edited : shared;
}

/** What a line states outright, and the manifest has otherwise. */
function statedDifference(view: SyncState, spec: RolloutSpec, { variables }: Hypothesis): string | null {
  if (view.strategy !== strategyOf(spec)) return 'strategy';
  const canary = spec.strategy?.canary;
  const stated = statedUnavailable(view);
  if (!canary || !stated) return null;
  const [replicas, pods] = stated;
  const unavailable = canary.maxUnavailable ?? defaultUnavailable(variables.release(view).value.behaviours);
  const given = resolveBudgets(replicas, canary.maxSurge ?? DEFAULT_SURGE, unavailable);
  return given.maxUnavailable === pods ? null : 'maxUnavailable';
}

export function bestHypothesis(
  views: readonly SyncState[],
  spec: RolloutSpec | null,
): [Hypothesis, Contradiction | null] {
  if (!spec) return [inferred(views), null];
  const given = hypothesis(views, spec, 'given');
  for (const view of views) {
    const what = statedDifference(view, spec, given);
    if (what) return [inferred(views), { view, what }];
  }
  const free = given.fitted.cost < OVERRULES_MANIFEST ? given : inferred(views);
  if (given.fitted.cost - free.fitted.cost < OVERRULES_MANIFEST) return [given, null];
  const firstMiss = given.pending.findIndex((pending) =>
    pending.some((judge) => judge(given.fitted, false).result === 'diverged'),
  );
  return [free, { view: views[Math.max(0, firstMiss)] as SyncState, what: 'sizing' }];
}
