// Which plots a section has. One that would be empty is left out.
import { groupBy } from '../../../core/collections.js';
import type { Section } from '../data.js';
import { servicesOf } from './marks.js';
import { type Series, podSeries, weightSeries } from './series.js';

export interface Plan {
  title: string;
  series: Series[];
  /** In pixels. */
  height: number;
  /** The axis's labels, by value. Without them it counts pods. */
  levels?: Map<number, string>;
}

const MOST_LOOPS = 3;
const LEVEL_LETTERS = 8;

/** A clock of whole seconds would show one flap a second, however many there are. */
const spread = <T extends { t: number }>(writes: readonly T[]): T[] =>
  [...groupBy(writes, ({ t }) => t).values()].flatMap((same) =>
    same.map((write, i) => ({ ...write, t: write.t + i / same.length })),
  );

/** Each value that the loop writes is a level, so that it shows as a square wave. A sync that writes none is a spike. */
function flapPlans({ points }: Section): Plan[] {
  const writes = points.flatMap(({ t, flaps }) => flaps.map((flap) => ({ t, ...flap })));
  return [...groupBy(writes, ({ target }) => target)].slice(0, MOST_LOOPS).map(([target, timed]) => {
    const coarse = timed.every(({ t }) => Number.isInteger(t));
    const own = coarse ? spread(timed) : timed;
    const idle = target === 'idle';
    const samples = idle ? own.flatMap(({ t }) => ['', 'sync', ''].map((value) => ({ t, value }))) : own;
    const values = [...new Set(samples.map(({ value }) => value))].sort(
      new Intl.Collator('en', { numeric: true }).compare,
    );
    const column = { t: samples.map(({ t }) => t), values: samples.map(({ value }) => values.indexOf(value)) };
    return {
      title:
        (idle ? 'Syncs that change nothing' : `Flaps of ${target}`) + (coarse ? ', spread over their seconds' : ''),
      series: [{ label: '', colour: 'error', look: 'thin', ...column }],
      height: 64,
      levels: new Map(values.map((value, i) => [i, value.slice(0, LEVEL_LETTERS)])),
    };
  });
}

export function plansOf(section: Section, end: number): Plan[] {
  const pods = podSeries(section, end);
  const hasPods = pods.some(({ values }) => values.some(Boolean));
  // Where the Services have their own lanes, those give the weight.
  const weight = servicesOf(section.points).length && hasPods ? [] : weightSeries(section, end);
  const levels = new Map([0, 100].map((share) => [share, `${share}%`]));
  const plans: Plan[] = [
    { title: 'Pods', series: hasPods ? pods : [], height: 190 },
    { title: 'Canary weight', series: weight, height: hasPods ? 48 : 130, levels },
    ...flapPlans(section),
  ];
  return plans.filter(({ series }) => series.length);
}
