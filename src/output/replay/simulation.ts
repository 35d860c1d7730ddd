// What was observed, beside what was simulated.
import type { PodSeries, WhatIf } from '../../core/simulation.js';
import { formatDuration } from '../../core/time.js';
import { type Paint, WIDTH, barOf, blocks, labelled, wrap } from '../text/layout.js';

const CELLS = 60;

const MEASURES: [label: string, of: (series: PodSeries) => string][] = [
  ['Lowest available', ({ lowestAvailable }) => String(lowestAvailable)],
  ['Time under the floor', ({ secondsUnderFloor }) => formatDuration(secondsUnderFloor)],
  ['Peak pods', ({ peakPods }) => String(peakPods)],
  ['Duration', ({ seconds }) => formatDuration(seconds)],
];

/** Each cell shows the lowest level in its time, so that no dip is too brief to see. */
function sparkline({ levels }: PodSeries, seconds: number, top: number, paint: Paint): string {
  const cellOf = (at: number): number => Math.max(0, Math.min(CELLS - 1, Math.floor((at / (seconds || 1)) * CELLS)));
  const cells: PodSeries['levels'] = [];
  for (const [index, level] of levels.entries()) {
    for (let cell = cellOf(level.seconds); cell <= cellOf(levels[index + 1]?.seconds ?? Infinity); cell++)
      if (level.available < (cells[cell]?.available ?? Infinity)) cells[cell] = level;
  }
  return cells
    .map(({ available, floor }) => {
      const bar = barOf(available, top);
      return available < floor ? paint('error', bar) : bar;
    })
    .join('');
}

export function whatIfAsText(
  { workload, from, changes, assumptions, observed, simulated }: WhatIf,
  paint: Paint,
): string {
  const seconds = Math.max(observed.seconds, simulated.seconds);
  const top = [...observed.levels, ...simulated.levels].reduce((most, { available }) => Math.max(most, available), 0);
  const columns = (label: string, left: string, right: string): string =>
    label.padEnd(22) + left.padStart(10) + right.padStart(12);
  const lines = blocks(
    wrap(`SIMULATION of ${workload}, ${changes.join(', ') || 'with nothing changed'}`, WIDTH).map((line) =>
      paint('strong', line),
    ),
    [
      paint('strong', columns('', 'observed', 'simulated')),
      ...MEASURES.map(([label, of]) => columns(label, of(observed), of(simulated))),
    ],
    [
      `observed  ${sparkline(observed, seconds, top, paint)}`,
      `simulated ${sparkline(simulated, seconds, top, paint)}`,
      ...labelled(
        '',
        [`Available pods, 0 to ${top}, over ${formatDuration(seconds)}${from ? ` from ${from.slice(0, 19)}Z` : ''}.`],
        paint,
      ),
    ],
    labelled('Assumes', assumptions, paint),
  );
  return `${lines.join('\n')}\n`;
}
