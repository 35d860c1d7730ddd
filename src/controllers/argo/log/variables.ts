// The settings that a log does not state, each with the values worth trying.
import { groupBy, memoize, sum, uniqueBy } from '../../../core/collections.js';
import { type Range, exactValue } from '../../../core/range.js';
import { type Budget, podsOf } from '../../../kubernetes/budgets.js';
import type { Variable } from '../../../solver/max-csp.js';
import { canaryTargets } from '../model/basic-canary.js';
import { type ReleaseRange, releaseRangesIn } from '../model/releases.js';
import { DEFAULT_SURGE } from '../model/spec.js';
import type { ServiceRole } from '../model/state.js';
import type { RolloutSpec } from '../rollout.js';
import { serviceRoles } from './decisions.js';
import type { SyncState } from './estimate.js';
import { podsIn } from './pod-allocation.js';
import { lineOf } from './syncs.js';

/** Null stands for the release's default. */
export interface BudgetVariables {
  surge: Variable<Budget>;
  unavailable: Variable<Budget | null>;
}

export interface Variables {
  release(view: SyncState): Variable<ReleaseRange>;
  replicas(view: SyncState): Variable<number>;
  budgets(view: SyncState): BudgetVariables;
  /** Of a step that the log does not name. */
  weight(view: SyncState, index: number): Variable<number>;
  /** Which of the Rollout's Services has this name. */
  serviceRole(view: SyncState, name: string): Variable<ServiceRole>;
  dynamic: Variable<boolean>;
  minPods: Variable<number>;
  previewReplicas: Variable<number | null>;
}

/** Where the budgets come from: the manifest; one pair for the whole record; or a pair for each revision. */
export type Budgeting = 'given' | 'shared' | 'by-revision';

/** Up to this many values of a count are all tried; beyond, only round ones and those that the log suggests. */
const EVERY_COUNT = 24;

const upTo = (min: number, max: number): number[] =>
  Array.from({ length: Math.max(0, max - min + 1) }, (_, i) => min + i);
const PERCENTAGES = [25, ...upTo(1, 20).map((i) => i * 5), 1, 2, 33, 34, 66, 67].map((percent) => `${percent}%`);

const resizes = ({ sizing }: SyncState): boolean => sizing.writes.length > 0;

const sizesIn = (views: readonly SyncState[]): number[] => [
  ...new Set(views.filter(resizes).flatMap(({ sizing }) => sizing.writes.map(({ to }) => to))),
];

/** Up to this many candidates for the replicas are all tried. */
const EVERY_REPLICAS = 6;

function replicaCounts({ min, max }: Range, views: readonly SyncState[]): number[] {
  if (max - min < EVERY_REPLICAS) return upTo(min, max);
  const largest = views
    .filter(resizes)
    .flatMap(({ sizing: { before, after } }) =>
      [before, after].flatMap((sets) => [Math.max(...sets.map(({ size }) => size)), sum(sets, ({ size }) => size)]),
    );
  const near = [min, max, ...new Set(largest)].flatMap((pods) => [pods - 1, pods, pods + 1]);
  return [...new Set(near)].filter((count) => count >= min && count <= max && count < Infinity).sort((a, b) => a - b);
}

/** A budget's form matters, since a percentage follows a change of replicas and a count does not. */
function budgetForms(
  counts: readonly number[],
  suggested: readonly number[],
  round: (pods: number) => number,
): Budget[] {
  const most = Math.max(1, ...counts);
  const near = suggested.flatMap((pods) => [pods - 1, pods, pods + 1]).filter((pods) => pods > 0 && pods <= most);
  const forms = ['25%', ...upTo(0, Math.min(most, EVERY_COUNT)), ...near, ...PERCENTAGES];
  return uniqueBy(forms, (form) => counts.reduce((key, replicas) => `${key} ${podsOf(form, replicas, round)}`, ''));
}

function freeBudgets(views: readonly SyncState[], replicasOf: Variables['replicas']): BudgetVariables {
  const counts = [...new Set([...new Set(views.map(replicasOf))].flatMap(({ values }) => values))];
  const resizing = views.filter(resizes);
  const offBy = (pods: (view: SyncState) => number): number[] => [
    ...new Set(resizing.map((view) => Math.abs(pods(view) - view.interval.replicas.min))),
  ];
  const surges = offBy(({ sizing }) => sum(sizing.after, ({ size }) => size));
  const shortfalls = offBy(({ sizing, allocations }) =>
    sum(sizing.after, ({ hash, size }) => Math.min(size, podsIn(allocations?.likeliest, hash) ?? 0)),
  );

  const stated = uniqueBy(
    views.map(statedUnavailable).filter((pair) => pair !== null),
    (pair) => pair.join(),
  );
  const forms = budgetForms(counts, [...shortfalls, ...stated.map(([, pods]) => pods)], Math.floor);
  const fitting = forms.filter((form) => allows(stated, form));
  return {
    surge: { values: budgetForms(counts, surges, Math.ceil) },
    unavailable: { values: fitting.length ? fitting : forms },
  };
}

/** (replicas, maxUnavailable), where a line states them. */
export function statedUnavailable({ sync, interval }: SyncState): [number, number] | null {
  const restart = lineOf(sync, 'restarting')?.fact;
  if (restart) return [restart.replicas, restart.maxUnavailable];
  const floor = lineOf(sync, 'floor')?.fact.floor;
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
  const candidates = memoize((versions: Range) => ({
    values: releaseRangesIn(versions).slice(0, everyRelease ? undefined : 1),
  }));
  const counts = memoize((interval: SyncState['interval']) => ({
    values: replicaCounts(interval.replicas, byInterval.get(interval) ?? []),
  }));
  const replicas = (view: SyncState): Variable<number> => counts(view.interval);
  const budgets = memoize((template: string | null): BudgetVariables => {
    if (budgeting !== 'given')
      return freeBudgets(budgeting === 'shared' ? views : views.filter((view) => view.template === template), replicas);
    return {
      surge: { values: [canary?.maxSurge ?? DEFAULT_SURGE] },
      unavailable: { values: [(canary ?? blueGreen)?.maxUnavailable ?? null] },
    };
  });
  const weights = memoize((list: SyncState['steps']) => {
    const own = views.filter(({ steps }) => steps === list);
    const key = [...new Set([...new Set(own.map(replicas))].flatMap(({ values }) => values))].slice(0, 8).join();
    const routed = own.flatMap(({ sync }) => lineOf(sync, 'weight')?.fact.to ?? []);
    return memoize<number, Variable<number>>(() => ({ values: [...new Set([...routed, ...distinctWeights(key)])] }));
  });
  const knownRoles = serviceRoles(views, spec);
  const roles = memoize((blueGreen: boolean) =>
    memoize((name: string): Variable<ServiceRole> => {
      const pair: ServiceRole[] = blueGreen ? ['active', 'preview'] : ['canary', 'stable'];
      const known = pair.filter((role) => role === knownRoles.get(name));
      return { values: known.length ? known : pair };
    }),
  );
  const small = sizesIn(views)
    .filter((size) => size > 0)
    .sort((a, b) => a - b)
    .slice(0, 4);
  return {
    release: ({ versions }) => candidates(versions),
    replicas,
    budgets: ({ template }) => budgets(budgeting === 'by-revision' ? template : null),
    weight: ({ steps }, index) => weights(steps)(index),
    serviceRole: ({ strategy }, name) => roles(strategy === 'blue-green')(name),
    dynamic: { values: budgeting === 'given' ? [canary?.dynamicStableScale ?? false] : [false, true] },
    minPods: {
      values: budgeting === 'given' ? [canary?.minPodsPerReplicaSet ?? 0] : [0, ...small.filter((size) => size > 1)],
    },
    previewReplicas: { values: budgeting === 'given' ? [blueGreen?.previewReplicaCount ?? null] : [null, ...small] },
  };
}
