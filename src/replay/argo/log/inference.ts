// Fits the unknown settings to a log, and reads the verdict on each decision off the fit.
import type { Judged, Known, Settings } from '../../../domain/frame.js';
import { type Range, spanOf } from '../../../domain/range.js';
import type { RolloutSpec } from '../../../domain/rollout.js';
import { defaultUnavailable, strategyOf } from '../../../models/argo/plan.js';
import type { Traits } from '../../../models/argo/traits.js';
import { resolveBudgets } from '../../../models/budgets.js';
import { type Fit, type Lookup, type Unknown, fit } from '../../fit.js';
import type { Modelled } from '../scene.js';
import { fittedSpec } from './fitted-spec.js';
import type { View } from './reconstruct.js';
import { type Case, questionOf, stateOf, trialsOf } from './trials.js';
import { type Budgeting, type Unknowns, statedUnavailable, unknownsOf } from './unknowns.js';

export interface Promises {
  settings: Settings;
  floor: Range;
  likelyFloor: number;
  ceiling: Range | null;
  /** The manifest, or else the settings that fit best. */
  spec: RolloutSpec;
}

export interface Inference {
  decisionsAt(index: number): Judged[];
  promisesAt(view: View): Promises;
  /** The first view that the manifest cannot be squared with, and what differs. */
  contradiction: { view: View; what: string } | null;
  /** What the sync leaves, under one of the best assignments. */
  modelAt(view: View): Modelled | null;
}

interface Attempt {
  budgeting: Budgeting;
  unknowns: Unknowns;
  cases: Case[][];
  fitted: Fit;
}

/** A manifest is set aside only if settings of another kind explain at least this many more syncs. One could be a fault. */
const OVERRULES_MANIFEST = 2;

function attempt(views: readonly View[], spec: RolloutSpec | null, budgeting: Budgeting, everyEra = false): Attempt {
  const unknowns = unknownsOf(views, spec, budgeting, everyEra);
  const { cases, trials } = trialsOf(views, unknowns, spec);
  const fitted = fit(trials);
  const mayBeOlder = fitted.misfits > 0 && !everyEra && views.some(({ versions }) => versions.min < versions.max);
  return mayBeOlder ? attempt(views, spec, budgeting, true) : { budgeting, unknowns, cases, fitted };
}

function statedDifference(view: View, spec: RolloutSpec, traits: Traits): string | null {
  if (view.strategy !== strategyOf(spec)) return 'strategy';
  const { maxSurge = '25%', maxUnavailable = defaultUnavailable(traits) } = spec.strategy?.canary ?? {};
  const differs = ([replicas, pods]: [number, number]): boolean =>
    resolveBudgets(replicas, maxSurge, maxUnavailable).maxUnavailable !== pods;
  return spec.strategy?.canary && statedUnavailable(view).some(differs) ? 'maxUnavailable' : null;
}

function bestAttempt(views: readonly View[], spec: RolloutSpec | null): [Attempt, Inference['contradiction']] {
  const given = spec && attempt(views, spec, 'given');
  const differenceAt = (view: View): string | null =>
    given
      ? statedDifference(
          view,
          spec,
          (given.fitted.allowed(given.unknowns.era(view))[0] ?? given.unknowns.era(view).values[0])?.traits as Traits,
        )
      : null;
  const differing = views.find(differenceAt);
  if (given && !differing && given.fitted.misfits < OVERRULES_MANIFEST) return [given, null];

  let free = attempt(views, null, 'shared');
  if (free.fitted.misfits > 0 && new Set(views.map(({ template }) => template)).size > 2) {
    const edited = attempt(views, null, 'by-revision');
    if (edited.fitted.misfits < free.fitted.misfits) free = edited;
  }
  if (!given) return [free, null];
  if (differing) return [free, { view: differing, what: differenceAt(differing) ?? '' }];
  if (given.fitted.misfits - free.fitted.misfits < OVERRULES_MANIFEST) return [given, null];
  const misfit = given.cases.findIndex((cases) =>
    cases.some(({ trial }) => trial && given.fitted.resultOf(trial) === 'diverged'),
  );
  return [free, { view: views[Math.max(0, misfit)] as View, what: 'sizing' }];
}

export function infer(views: readonly View[], spec: RolloutSpec | null): Inference {
  const [{ budgeting, unknowns, cases, fitted }, contradiction] = bestAttempt(views, spec);
  const valueOf: Lookup = (unknown) => fitted.best(unknown);
  const stated = views.some((view) => statedUnavailable(view).length);

  function known<T>(unknown: Unknown<T>, range: Range, written: unknown, evident = false): Known {
    if (budgeting === 'given') return { ...range, source: written === undefined ? 'default' : 'given' };
    return {
      ...range,
      source: evident || fitted.allowed(unknown).length < unknown.values.length ? 'inferred' : 'unknown',
    };
  }

  function promisesOf(view: View): Promises {
    const { epoch, strategy } = view;
    const { surge, unavailable } = unknowns.budgets(view);
    const { traits } = valueOf(unknowns.era(view));
    const tried = unknowns.replicas(view);
    const counts = fitted.allowed(tried);
    const unbounded = epoch.replicas.max === Infinity && counts.at(-1) === tried.values.at(-1);
    const replicas = { ...spanOf(counts), ...(unbounded && { max: Infinity }) };
    const surges = strategy === 'canary' ? fitted.allowed(surge) : [1];
    const all = counts.flatMap((count) =>
      surges.flatMap((form) =>
        fitted
          .allowed(unavailable)
          .map((budget) => ({ count, ...resolveBudgets(count, form, budget ?? defaultUnavailable(traits)) })),
      ),
    );
    const floor =
      strategy === 'blue-green' ? replicas : spanOf(all.map(({ count, maxUnavailable }) => count - maxUnavailable));
    const byDefault = replicas.min - resolveBudgets(replicas.min, 1, defaultUnavailable(traits)).maxUnavailable;
    const canary = spec?.strategy?.canary;
    // A surge as large as the replicas can never be used up, so it has no upper bound.
    const surgeRange = spanOf(
      all.map(({ count, maxSurge }) => (budgeting !== 'given' && maxSurge >= count ? Infinity : maxSurge)),
    );
    const maxSurge = {
      min: Math.min(surgeRange.min, replicas.min),
      max: surgeRange.max,
      ...(budgeting === 'given' && surgeRange),
    };
    return {
      settings: {
        replicas: {
          ...replicas,
          source: epoch.given ? 'given' : replicas.min > 0 || !unbounded ? 'inferred' : 'unknown',
        },
        maxSurge:
          strategy === 'canary'
            ? known(surge, maxSurge, canary?.maxSurge)
            : { min: 0, max: Infinity, source: 'unknown' },
        maxUnavailable: known(
          unavailable,
          spanOf(all.map(({ maxUnavailable }) => maxUnavailable)),
          (canary ?? spec?.strategy?.blueGreen)?.maxUnavailable,
          stated,
        ),
      },
      floor,
      likelyFloor:
        byDefault >= floor.min && byDefault <= floor.max ? byDefault : Math.min(floor.max, Math.max(1, floor.min)),
      ceiling:
        strategy === 'canary'
          ? { min: replicas.min + maxSurge.min, max: replicas.max + maxSurge.max + Number(traits.roundsBothUp) }
          : null,
      spec: fittedSpec(view, unknowns, valueOf, budgeting === 'given' ? spec : null, traits),
    };
  }

  let last: { view: View; promises: Promises } | undefined;
  return {
    contradiction,
    modelAt(view) {
      const { sync, status, sizing, splits, strategy, template } = view;
      if (!sizing.known || !splits || strategy === null || template === null) return null;
      const state = stateOf({ ...view, read: status, sizing: { ...sizing, before: sizing.after } });
      const question = questionOf(view, state, unknowns, budgeting === 'given' ? spec : null);
      const exact =
        !view.partial &&
        !sync.error &&
        sync.end !== null &&
        !splits.rivals.length &&
        fitted.allowed(unknowns.replicas(view)).length === 1;
      return { plan: question.plan(valueOf), state, era: valueOf(unknowns.era(view)), exact };
    },
    decisionsAt: (index) =>
      (cases[index] ?? []).map((each) => {
        const result = each.trial ? fitted.resultOf(each.trial) : 'undetermined';
        const excused = result === 'diverged' && each.conceivable(valueOf);
        return {
          seen: each.seen,
          ref: each.ref,
          expected: each.expected(valueOf),
          result: excused ? 'undetermined' : result,
          why: each.trial ? () => each.why(valueOf) : undefined,
        };
      }),
    promisesAt(view) {
      const same =
        last &&
        (['epoch', 'versions', 'strategy', 'template', 'steps'] as const).every((key) => last?.view[key] === view[key]);
      if (!last || !same) last = { view, promises: promisesOf(view) };
      return last.promises;
    },
  };
}
