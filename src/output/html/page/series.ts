// A chapter's scenes as the columns that the chart draws.
import { firstFrom, sum, uniqueBy } from '../../../domain/collections.js';
import type { Chapter, Scene } from '../data.js';

export interface Series {
  label: string;
  /** The name of a colour in the style sheet. */
  colour: string;
  look: 'area' | 'line' | 'thin' | 'dashed';
  t: number[];
  values: (number | null)[];
  /** Whether it belongs in the legend while the scene is in view; by default, always. */
  showsIn?: (scene: Scene) => boolean;
}

const REVISION_COLOURS = 5;

/** Each value holds until the next scene, or until `end`. Nothing is drawn across scenes that were left out. */
function steps(scenes: Scene[], end: number, valueOf: (scene: Scene) => number | null): Pick<Series, 't' | 'values'> {
  const points = scenes.flatMap((scene, i) => {
    const point = { t: scene.t, value: valueOf(scene) };
    const next = scenes[i + 1];
    if (!next) return [point, { ...point, t: end }];
    return next.afterGap ? [point, { t: (scene.t + next.t) / 2, value: null }] : [point];
  });
  return { t: points.map(({ t }) => t), values: points.map(({ value }) => value) };
}

/** Each area reaches from zero to the top of its revision's share, so the highest comes first and is painted over. */
function revisions(scenes: Scene[], end: number): Series[] {
  const all = scenes.flatMap(({ groups }) => groups);
  const ids = uniqueBy(all, ({ id }) => id).map(({ id }) => id);
  const order = new Map(ids.map((id, i) => [id, i]));
  const numbers = new Map(all.map(({ id, revision }) => [id, revision]));
  return ids
    .map((id, i): Series => {
      const revision = numbers.get(id);
      return {
        label: revision && revision !== id ? `revision ${revision} (${id})` : id,
        colour: `revision-${i % REVISION_COLOURS}`,
        look: 'area',
        showsIn: ({ groups }) => groups.some((group) => group.id === id && group.available),
        ...steps(scenes, end, ({ groups }) =>
          sum(groups, (group) => ((order.get(group.id) ?? 0) <= i ? (group.available ?? 0) : 0)),
        ),
      };
    })
    .reverse();
}

const asked = ({ groups }: Scene): number | null =>
  groups.length && groups.every(({ size }) => size !== null) ? sum(groups, ({ size }) => size ?? 0) : null;

function simulated({ whatIf }: Chapter, end: number): Series[] {
  const last = whatIf?.simulated.levels.at(-1);
  if (!whatIf || !last) return [];
  // The simulated controller acts at once, so a pod that becomes ready makes a peak of no length.
  const levels = [...whatIf.simulated.levels, { ...last, seconds: end - whatIf.t }].filter(
    ({ seconds, available }, i, all) =>
      !firstFrom(all, i + 1, (next) => next.seconds === seconds && next.available < available),
  );
  return [
    {
      label: `simulated ${whatIf.changes.join(', ')}`,
      colour: 'simulated',
      look: 'line',
      t: levels.map(({ seconds }) => whatIf.t + seconds),
      values: levels.map(({ available }) => available),
    },
  ];
}

const isDrawn = ({ values }: Series): boolean => values.some((value) => value !== null);

export function podSeries(chapter: Chapter, end: number): Series[] {
  const { scenes } = chapter;
  const all: Series[] = [
    ...revisions(scenes, end),
    { label: 'asked for', colour: 'faint', look: 'thin', ...steps(scenes, end, asked) },
    { label: 'ceiling', colour: 'faint', look: 'dashed', ...steps(scenes, end, ({ ceiling }) => ceiling?.max ?? null) },
    ...simulated(chapter, end),
    { label: 'available', colour: 'ink', look: 'line', ...steps(scenes, end, ({ available }) => available) },
    { label: 'floor', colour: 'error', look: 'dashed', ...steps(scenes, end, ({ floor }) => floor) },
  ];
  return all.filter(isDrawn);
}

export function weightSeries({ scenes }: Chapter, end: number): Series[] {
  const weights = steps(scenes, end, ({ weight }) => weight);
  return weights.values.some(Boolean) ? [{ label: 'canary weight', colour: 'weight', look: 'area', ...weights }] : [];
}

/** One column of times for all the series. Scenes that share a time keep their order, so a brief dip still shows. */
export function aligned(all: readonly Series[]): [number[], ...(number | null)[][]] {
  const next = all.map(() => 0);
  const [times, columns]: [number[], (number | null)[][]] = [[], all.map(() => [])];
  for (;;) {
    const t = Math.min(...all.map((series, i) => series.t[next[i] ?? 0] ?? Infinity));
    if (t === Infinity) return [times, ...columns];
    times.push(t);
    all.forEach((series, i) => {
      const taken = (next[i] ?? 0) + Number(series.t[next[i] ?? 0] === t);
      next[i] = taken;
      columns[i]?.push(series.values[taken - 1] ?? null);
    });
  }
}
