// The settings that a log does not state, each with the values worth trying.
import { groupBy, memoize, once, sum, uniqueBy } from '../../../core/collections.js';
import { type Range, exactValue } from '../../../core/range.js';
import { type Budget, podsOf } from '../../../kubernetes/budgets.js';
import { type Variable, variable } from '../../../solver/max-csp.js';
import { canaryTargets } from '../model/basic-canary.js';
import { type ReleaseRange, releaseRangeOf, releaseRangesIn } from '../model/releases.js';
import { DEFAULT_SURGE, type ResolvedSpec, resolveSpec } from '../model/spec.js';
import type { ServiceRole } from '../model/state.js';
import type { RolloutSpec } from '../rollout.js';
import { isFullyPromoted } from '../status.js';
import { serviceRoles } from './decisions.js';
import type { SyncState } from './estimate.js';
import { podsIn } from './pod-allocation.js';

/** Null stands for the release's default. */
export interface BudgetVariables {
  surge: Variable<Budget>;
  unavailable: Variable<Budget | null>;
}

export interface Variables {
  /** Null if the settings are inferred. */
  manifest: RolloutSpec | null;
  /** Its settings, as the newest of these releases reads them. */
  defaults(versions: Range): ResolvedSpec;
  release(view: SyncState): Variable<ReleaseRange>;
  replicas(view: SyncState): Variable<number>;
  budgets(view: SyncState): BudgetVariables;
  /** Of a step that the log does not name. */
  weight(view: SyncState, index: number): Variable<number>;
  /** Which of the Rollout's Services has this name. */
  serviceRole(view: SyncState, name: string): Variable<ServiceRole>;
  dynamic: Variable<boolean>;
  abortKeeps: Variable<boolean>;
  minPods: Variable<number>;
  previewReplicas: Variable<number | null>;
}

/** Where the budgets come from: the manifest; one pair for the whole record; or a pair for each revision. */
export type Budgeting = 'given' | 'shared' | 'by-revision';

/** Up to this many values of a count are all tried; beyond, only round ones and those that the log suggests. */
const EVERY_COUNT = 24;

const SPARE_PODS = 3;

/** A range's ends may be Infinity, so V8 holds them as floats, and so too all that is derived from them, unless rounded. */
function upTo(min: number, max: number): number[] {
  const counts: number[] = [];
  for (let count = Math.round(min); count <= max; count++) counts.push(count);
  return counts;
}

const PERCENTAGES = [25, ...upTo(1, 20).map((i) => i * 5), 1, 2, 33, 34, 66, 67].map((percent) => `${percent}%`);

const resizes = ({ sizing }: SyncState): boolean => sizing.writes.length > 0;

function sizesIn(views: readonly SyncState[]): number[] {
  const sizes = new Set<number>();
  for (const { sizing } of views) for (const { to } of sizing.writes) sizes.add(to);
  return [...sizes];
}

/** Up to this many candidates for the replicas are all tried. */
const EVERY_REPLICAS = 6;

/** Past this many, arithmetic narrows them down first. */
const MOST_REPLICAS = 12;

/** At rest, the one ReplicaSet that has pods has all the replicas. */
function restingSize({ status, sizing, whole }: SyncState): number[] {
  const [only, other] = sizing.after.filter(({ size }) => size > 0);
  return whole && only && !other && isFullyPromoted(status) && status.availableReplicas === only.size
    ? [only.size]
    : [];
}

function replicaCounts({ min, max }: Range, views: readonly SyncState[]): number[] {
  if (max - min < EVERY_REPLICAS) return upTo(min, max);
  const near = (counts: readonly number[]): number[] =>
    [...new Set([...new Set(counts)].flatMap((pods) => [pods - 1, pods, pods + 1]))]
      .filter((count) => count >= min && count <= max && count < Infinity)
      .sort((a, b) => a - b);
  const sizings = views.filter(resizes).flatMap(({ sizing: { before, after } }) => [before, after]);
  const singles = sizings.map((sets) => Math.max(...sets.map(({ size }) => size)));
  const totals = sizings.map((sets) => sum(sets, ({ size }) => size));
  const all = near([min, max, ...singles, ...totals]);
  if (all.length <= MOST_REPLICAS) return all;
  const resting = near(largest(views.flatMap(restingSize)));
  // No ReplicaSet is larger than the replicas, and at each step all of them together come back to that.
  const atSteps = views.filter(({ sync }) => sync.stepDone).map(({ sizing }) => sum(sizing.after, ({ size }) => size));
  return resting.length ? resting : near([min, ...largest(singles), ...largest(atSteps), ...largest(totals)]);
}

/** A budget's form matters, since a percentage follows a change of replicas and a count does not. */
function budgetForms(
  counts: readonly number[],
  suggested: readonly number[],
  round: (pods: number) => number,
): Budget[] {
  const most = Math.max(1, ...counts);
  const near = suggested.flatMap((pods) => [pods - 1, pods, pods + 1]).filter((pods) => pods > 0 && pods <= most);
  // A budget that held a resize back was used up by it. Those well above what was used are all alike, so one stands for them.
  const reach = Math.max(0, ...suggested) + SPARE_PODS;
  const fewest = Math.min(...counts.filter((replicas) => replicas > 0), most);
  // While the replicas stay the same, and each count is tried, no other form can differ.
  const others = counts.length === 1 && most <= EVERY_COUNT ? [] : [...near, ...PERCENTAGES];
  const likely = [...upTo(0, Math.min(most, EVERY_COUNT)), ...others].filter(
    (form) => podsOf(form, fewest, round) <= reach,
  );
  const forms = ['25%', ...likely, '100%'];
  const [only = 0] = counts;
  return uniqueBy(forms, (form) =>
    counts.length === 1 ? podsOf(form, only, round) : counts.map((replicas) => podsOf(form, replicas, round)).join(),
  );
}

/** A budget is at least what was used of it. The next few down allow for a resize that was itself at fault. */
const largest = (used: readonly number[]): number[] => [...new Set(used)].sort((a, b) => b - a).slice(0, 4);

const takesPods = ({ sizing }: SyncState): boolean => sizing.writes.some(({ from, to }) => to < (from ?? 0));

const podsLeft = ({ sizing, allocations }: SyncState): number =>
  sum(sizing.after, ({ hash, size }) => Math.min(size, podsIn(allocations?.likeliest, hash) ?? 0));

function freeBudgets(views: readonly SyncState[], replicasOf: Variables['replicas']): BudgetVariables {
  const counts = [...new Set([...new Set(views.map(replicasOf))].flatMap(({ values }) => values))];
  const resizing = views.filter(resizes);
  const offBy = (pods: (view: SyncState) => number): number[] => largest(resizing.map((view) => pods(view)));
  const surges = offBy(({ sizing, interval }) => sum(sizing.after, ({ size }) => size) - interval.replicas.min);
  const shortfalls = offBy((view) => (takesPods(view) ? view.interval.replicas.min - podsLeft(view) : 0));

  const stated = uniqueBy(
    views.map(statedUnavailable).filter((pair) => pair !== null),
    (pair) => pair.join(),
  );
  const forms = budgetForms(counts, [...shortfalls, ...stated.map(([, pods]) => pods)], Math.floor);
  const fitting = forms.filter((form) => allows(stated, form));
  return {
    surge: variable(budgetForms(counts, surges, Math.ceil)),
    unavailable: variable<Budget | null>(fitting.length ? fitting : forms),
  };
}

/** (replicas, maxUnavailable), where a line states them. */
export function statedUnavailable({ sync, interval }: SyncState): [number, number] | null {
  const restart = sync.restarting?.fact;
  if (restart) return [restart.replicas, restart.maxUnavailable];
  const floor = sync.floor?.fact.floor;
  const replicas = exactValue(interval.replicas);
  return floor !== undefined && replicas !== null ? [replicas, replicas - floor] : null;
}

/** A budget of 0 shows as 1 when there is no surge either, and another form stands for that case. */
const allows = (stated: readonly [number, number][], form: Budget): boolean =>
  stated.every(([replicas, pods]) => Math.min(replicas, podsOf(form, replicas, Math.floor)) === pods);

/** One weight for each way of sizing the ReplicaSets. */
const distinctWeights = memoize((key: string): number[] => {
  const counts = key.split(',').map(Number);
  const newest = releaseRangesIn({ min: 0, max: Infinity })[0] as ReleaseRange;
  const oldest = releaseRangesIn({ min: 0, max: 0 })[0] as ReleaseRange;
  const sizesFor = (weight: number): string =>
    counts
      .flatMap((replicas) =>
        [oldest, newest].flatMap(({ behaviours }) =>
          [0, 1].map((maxSurge) => canaryTargets({ replicas, weight, maxSurge, maxUnavailable: 0 }, behaviours)),
        ),
      )
      .map((targets) => Object.values(targets).join())
      .join();
  return uniqueBy([...upTo(0, 20).map((i) => i * 5), ...upTo(1, 99)], sizesFor);
});

/** `everyRelease`: try each release that the log allows, and not only the newest. */
export function variablesOf(
  views: readonly SyncState[],
  spec: RolloutSpec | null,
  budgeting: Budgeting,
  everyRelease: boolean,
): Variables {
  const { canary, blueGreen } = (budgeting === 'given' && spec?.strategy) || {};
  const byInterval = groupBy(views, ({ interval }) => interval);
  const candidates = memoize((versions: Range) =>
    variable(releaseRangesIn(versions).slice(0, everyRelease ? undefined : 1)),
  );
  const counts = memoize((interval: SyncState['interval']) =>
    variable(replicaCounts(interval.replicas, byInterval.get(interval) ?? [])),
  );
  const replicas = (view: SyncState): Variable<number> => counts(view.interval);
  const budgets = memoize((template: string | null): BudgetVariables => {
    if (budgeting !== 'given')
      return freeBudgets(budgeting === 'shared' ? views : views.filter((view) => view.template === template), replicas);
    return {
      surge: variable([canary?.maxSurge ?? DEFAULT_SURGE]),
      unavailable: variable([(canary ?? blueGreen)?.maxUnavailable ?? null]),
    };
  });
  const weights = memoize((list: SyncState['steps']) => {
    const own = views.filter(({ steps }) => steps === list);
    const key = [...new Set([...new Set(own.map(replicas))].flatMap(({ values }) => values))].slice(0, 8).join();
    const routed = own.flatMap(({ sync }) => sync.weights[0]?.fact.to ?? []);
    return memoize<number, Variable<number>>(() => variable([...new Set([...routed, ...distinctWeights(key)])]));
  });
  const knownRoles = once(() => serviceRoles(views, spec));
  const roles = memoize((blueGreen: boolean) =>
    memoize((name: string): Variable<ServiceRole> => {
      const pair: ServiceRole[] = blueGreen ? ['active', 'preview'] : ['canary', 'stable'];
      const known = pair.filter((role) => role === knownRoles().get(name));
      return variable(known.length ? known : pair);
    }),
  );
  // Under pingPong, a Service is switched only while it is the canary's.
  const isPingPong = ({ status }: SyncState): boolean =>
    Boolean(spec?.strategy?.canary?.pingPong ?? status.canary?.stablePingPong);
  const alwaysCanary = variable<ServiceRole>(['canary']);
  const small = sizesIn(views)
    .filter((size) => size > 0)
    .sort((a, b) => a - b)
    .slice(0, 4);
  return {
    manifest: spec,
    defaults: memoize((versions: Range) => resolveSpec(spec ?? {}, '', releaseRangeOf(versions.max).behaviours)),
    release: ({ versions }) => candidates(versions),
    replicas,
    budgets: ({ template }) => budgets(budgeting === 'by-revision' ? template : null),
    weight: ({ steps }, index) => weights(steps)(index),
    serviceRole: (view, name) => (isPingPong(view) ? alwaysCanary : roles(view.strategy === 'blue-green')(name)),
    abortKeeps: variable([false, true]),
    dynamic: variable(budgeting === 'given' ? [canary?.dynamicStableScale ?? false] : [false, true]),
    minPods: variable(
      budgeting === 'given' ? [canary?.minPodsPerReplicaSet ?? 0] : [0, ...small.filter((size) => size > 1)],
    ),
    previewReplicas: variable(budgeting === 'given' ? [blueGreen?.previewReplicaCount ?? null] : [null, ...small]),
  };
}
