// The settings that a log does not state, each with the values worth trying.
import { groupBy, remembered, sum, uniqueBy } from '../../../domain/collections.js';
import { type Range, exactValue } from '../../../domain/range.js';
import type { Budget, RolloutSpec } from '../../../domain/rollout.js';
import { canaryTargets } from '../../../models/argo/basic-canary.js';
import { DEFAULT_SURGE } from '../../../models/argo/plan.js';
import { type Era, erasIn } from '../../../models/argo/traits.js';
import { podsOf } from '../../../models/budgets.js';
import type { Unknown } from '../../fit.js';
import type { View } from './reconstruct.js';
import { podsIn } from './splits.js';
import { lineOf } from './syncs.js';

/** Null stands for the release's default. */
export interface BudgetUnknowns {
  surge: Unknown<Budget>;
  unavailable: Unknown<Budget | null>;
}

export interface Unknowns {
  era(view: View): Unknown<Era>;
  replicas(view: View): Unknown<number>;
  budgets(view: View): BudgetUnknowns;
  /** Of a step that the log does not name. */
  weight(view: View, index: number): Unknown<number>;
  dynamic: Unknown<boolean>;
  minPods: Unknown<number>;
  previewReplicas: Unknown<number | null>;
}

/** Where the budgets come from: the manifest; one pair for the whole record; or a pair for each revision. */
export type Budgeting = 'given' | 'shared' | 'by-revision';

/** Up to this many values of a count are all tried; beyond, only round ones and those that the log suggests. */
const EVERY_COUNT = 24;

const upTo = (min: number, max: number): number[] =>
  Array.from({ length: Math.max(0, max - min + 1) }, (_, i) => min + i);
const PERCENTAGES = [25, ...upTo(1, 20).map((i) => i * 5), 1, 2, 33, 34, 66, 67].map((percent) => `${percent}%`);

const resizes = ({ sizing }: View): boolean => sizing.writes.length > 0;

const sizesIn = (views: readonly View[]): number[] => [
  ...new Set(views.filter(resizes).flatMap(({ sizing }) => sizing.writes.map(({ to }) => to))),
];

/** Up to this many candidates for the replicas are all tried. */
const EVERY_REPLICAS = 6;

function replicaCounts({ min, max }: Range, views: readonly View[]): number[] {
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

function freeBudgets(views: readonly View[], replicasOf: Unknowns['replicas']): BudgetUnknowns {
  const counts = [...new Set([...new Set(views.map(replicasOf))].flatMap(({ values }) => values))];
  const resizing = views.filter(resizes);
  const offBy = (pods: (view: View) => number): number[] => [
    ...new Set(resizing.map((view) => Math.abs(pods(view) - view.epoch.replicas.min))),
  ];
  const surges = offBy(({ sizing }) => sum(sizing.after, ({ size }) => size));
  const shortfalls = offBy(({ sizing, splits }) =>
    sum(sizing.after, ({ hash, size }) => Math.min(size, podsIn(splits?.likeliest, hash) ?? 0)),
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
export function statedUnavailable({ sync, epoch }: View): [number, number] | null {
  const restart = lineOf(sync, 'restarting')?.fact;
  if (restart) return [restart.replicas, restart.maxUnavailable];
  const floor = lineOf(sync, 'floor')?.fact.floor;
  const replicas = exactValue(epoch.replicas);
  return floor !== undefined && replicas !== null ? [replicas, replicas - floor] : null;
}

/** A budget of 0 shows as 1 when there is no surge either, and another form stands for that case. */
const allows = (stated: readonly [number, number][], form: Budget): boolean =>
  stated.every(([replicas, pods]) => Math.min(replicas, podsOf(form, replicas, Math.floor)) === pods);

/** One weight for each way of sizing the ReplicaSets. */
const distinctWeights = remembered((key: string): number[] => {
  const counts = key.split(',').map(Number);
  const [newest, oldest] = [erasIn({ min: 0, max: Infinity })[0] as Era, erasIn({ min: 0, max: 0 })[0] as Era];
  const sizesFor = (weight: number): string =>
    counts
      .flatMap((replicas) =>
        [oldest, newest].flatMap(({ traits }) =>
          [0, 1].map((maxSurge) => canaryTargets({ replicas, weight, maxSurge, maxUnavailable: 0 }, traits)),
        ),
      )
      .map((targets) => Object.values(targets).join())
      .join();
  return uniqueBy([...upTo(0, 20).map((i) => i * 5), ...upTo(1, 99)], sizesFor);
});

/** `everyEra`: try each release that the log allows, and not only the newest. */
export function unknownsOf(
  views: readonly View[],
  spec: RolloutSpec | null,
  budgeting: Budgeting,
  everyEra: boolean,
): Unknowns {
  const { canary, blueGreen } = (budgeting === 'given' && spec?.strategy) || {};
  const byEpoch = groupBy(views, ({ epoch }) => epoch);
  const eras = remembered((versions: Range) => ({ values: erasIn(versions).slice(0, everyEra ? undefined : 1) }));
  const counts = remembered((epoch: View['epoch']) => ({
    values: replicaCounts(epoch.replicas, byEpoch.get(epoch) ?? []),
  }));
  const replicas = (view: View): Unknown<number> => counts(view.epoch);
  const budgets = remembered((template: string | null): BudgetUnknowns => {
    if (budgeting !== 'given')
      return freeBudgets(budgeting === 'shared' ? views : views.filter((view) => view.template === template), replicas);
    return {
      surge: { values: [canary?.maxSurge ?? DEFAULT_SURGE] },
      unavailable: { values: [(canary ?? blueGreen)?.maxUnavailable ?? null] },
    };
  });
  const weights = remembered((list: View['steps']) => {
    const own = views.filter(({ steps }) => steps === list);
    const key = [...new Set([...new Set(own.map(replicas))].flatMap(({ values }) => values))].slice(0, 8).join();
    const routed = own.flatMap(({ sync }) => lineOf(sync, 'weight')?.fact.to ?? []);
    return remembered<number, Unknown<number>>(() => ({ values: [...new Set([...routed, ...distinctWeights(key)])] }));
  });
  const small = sizesIn(views)
    .filter((size) => size > 0)
    .sort((a, b) => a - b)
    .slice(0, 4);
  return {
    era: ({ versions }) => eras(versions),
    replicas,
    budgets: ({ template }) => budgets(budgeting === 'by-revision' ? template : null),
    weight: ({ steps }, index) => weights(steps)(index),
    dynamic: { values: budgeting === 'given' ? [canary?.dynamicStableScale ?? false] : [false, true] },
    minPods: {
      values: budgeting === 'given' ? [canary?.minPodsPerReplicaSet ?? 0] : [0, ...small.filter((size) => size > 1)],
    },
    previewReplicas: { values: budgeting === 'given' ? [blueGreen?.previewReplicaCount ?? null] : [null, ...small] },
  };
}
