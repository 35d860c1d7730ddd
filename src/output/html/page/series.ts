// A section's points as the columns that the chart draws.
import { firstFrom, sum, uniqueBy } from '../../../core/collections.js';
import type { Point, Section } from '../data.js';
import { changesInWords } from '../words.js';

export interface Series {
  /** In the legend; empty for none. */
  label: string;
  /** The name of a colour in the style sheet. */
  colour: string;
  look: 'area' | 'line' | 'thin' | 'dashed';
  t: number[];
  values: (number | null)[];
  /** Whether it belongs in the legend while the point is in view; by default, always. */
  showsIn?: (point: Point) => boolean;
  /** Takes the place of `label` while the point is chosen. */
  labelAt?: (point: Point) => string | undefined;
}

const REVISION_COLOURS = 5;

/** Each value holds until the next point, or until `end`. Nothing is drawn after that, or across points that were left out. */
function steps(points: Point[], end: number, valueOf: (point: Point) => number | null): Pick<Series, 't' | 'values'> {
  const samples = points.flatMap((point, i) => {
    const sample = { t: point.t, value: valueOf(point) };
    const next = points[i + 1];
    if (!next) return [sample, { ...sample, t: end }, { t: end, value: null }];
    return next.afterGap ? [sample, { t: (point.t + next.t) / 2, value: null }] : [sample];
  });
  return { t: samples.map(({ t }) => t), values: samples.map(({ value }) => value) };
}

/** Each area reaches from zero to the top of its revision's share, so the highest comes first and is painted over. */
function revisions(points: Point[], end: number): Series[] {
  const all = points.flatMap(({ groups }) => groups);
  // Only a Canary's primary counts towards the floor, so its pods lie under the line of those available.
  const stacked = [...all.filter(({ name }) => name === 'primary'), ...all];
  const ids = uniqueBy(stacked, ({ id }) => id).map(({ id }) => id);
  const order = new Map(ids.map((id, i) => [id, i]));
  const numbers = new Map(all.map(({ id, revision }) => [id, revision]));
  return ids
    .map((id, i): Series => {
      const revision = numbers.get(id);
      const numbered = revision && revision !== id ? `revision ${revision}` : null;
      return {
        label: numbered ?? id,
        labelAt({ groups }) {
          const name = groups.find((group) => group.id === id)?.name;
          return name && `${name}: ${numbered ?? id.replace(`${name} `, '')}`;
        },
        colour: `revision-${i % REVISION_COLOURS}`,
        look: 'area',
        showsIn: ({ groups }) => groups.some((group) => group.id === id && group.available),
        ...steps(points, end, ({ groups }) =>
          sum(groups, (group) => ((order.get(group.id) ?? 0) <= i ? (group.available ?? 0) : 0)),
        ),
      };
    })
    .reverse();
}

const asked = ({ groups }: Point): number | null =>
  groups.length && groups.every(({ size }) => size !== null) ? sum(groups, ({ size }) => size ?? 0) : null;

function simulated({ whatIf }: Section, end: number): Series[] {
  const last = whatIf?.simulated.levels.at(-1);
  if (!whatIf || !last) return [];
  // The simulated controller acts at once, so a pod that becomes ready makes a peak of no length.
  const levels = [
    ...whatIf.simulated.levels,
    { ...last, seconds: Math.max(end - whatIf.t, whatIf.simulated.seconds * 1.02) },
  ].filter(
    ({ seconds, available }, i, all) =>
      !firstFrom(all, i + 1, (next) => next.seconds === seconds && next.available < available),
  );
  const common = { colour: 'simulated', t: levels.map(({ seconds }) => whatIf.t + seconds) };
  const floors = levels.map(({ floor }) => floor);
  const hasOwnFloor = floors.some((floor) => whatIf.observed.levels.every((level) => level.floor !== floor));
  return [
    ...(hasOwnFloor ? [{ ...common, label: 'simulated floor', look: 'dashed' as const, values: floors }] : []),
    {
      ...common,
      label: `simulated ${changesInWords(whatIf)}`,
      look: 'line',
      values: levels.map(({ available }) => available),
    },
  ];
}

const isDrawn = ({ values }: Series): boolean => values.some((value) => value !== null);

export function podSeries(section: Section, end: number): Series[] {
  const { points } = section;
  const all: Series[] = [
    ...revisions(points, end),
    { label: 'asked for', colour: 'faint', look: 'thin', ...steps(points, end, asked) },
    { label: 'ceiling', colour: 'faint', look: 'dashed', ...steps(points, end, ({ ceiling }) => ceiling?.max ?? null) },
    ...simulated(section, end),
    { label: 'available', colour: 'ink', look: 'line', ...steps(points, end, ({ available }) => available) },
    { label: 'floor', colour: 'error', look: 'dashed', ...steps(points, end, ({ floor }) => floor) },
  ];
  return all.filter(isDrawn);
}

export function weightSeries({ points }: Section, end: number): Series[] {
  const weights = steps(points, end, ({ weight }) => weight);
  return weights.values.some(Boolean) ? [{ label: '', colour: 'weight', look: 'area', ...weights }] : [];
}

/** One column of times for all the series. Scenes that share a time keep their order, so a brief dip still shows. */
export function aligned(all: readonly Series[]): [number[], ...(number | null)[][]] {
  const next = all.map(() => 0);
  const times: number[] = [];
  const columns: (number | null)[][] = all.map(() => []);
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
