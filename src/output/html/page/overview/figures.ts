// The three figures, each over all the weeks and week by week.
import type { Figures, Fleet, Week } from '../../../../core/fleet.js';
import { plural } from '../../../../core/words.js';
import { count, daysCovered, deploysAWeek, duration, failureRate, percent } from '../../overview/words.js';
import { element, fill } from '../dom.js';
import { link, viewOfWeek } from './links.js';

interface Measure {
  title: string;
  tone: string;
  valueOf: (figures: Figures) => number | null;
  inWords: (value: number | null) => string;
  basisOf: (figures: Figures) => string;
}

const FREQUENCY: Measure = {
  title: 'Deploys a week',
  tone: 'frequency',
  valueOf: ({ deploys }) => deploys,
  inWords: (value) => count((value ?? 0) < 100 ? (value ?? 0) : Math.round(value ?? 0)),
  basisOf: ({ deploys }) => plural(deploys, 'deploy'),
};

export const MEASURES: readonly Measure[] = [
  FREQUENCY,
  {
    title: 'Failure rate',
    tone: 'failures',
    valueOf: failureRate,
    inWords: percent,
    basisOf: ({ failures, judged }) => `${count(failures)} of ${plural(judged, 'ended deploy')}`,
  },
  {
    title: 'Median time to restore',
    tone: 'restores',
    valueOf: ({ restoreSeconds }) => restoreSeconds,
    inWords: duration,
    basisOf: ({ restored, failures }) => `${count(restored)} of ${plural(failures, 'failure')} restored`,
  },
];

export const figureOf = (
  measure: Measure,
  figures: Figures,
  value = measure.valueOf(figures),
  basis = measure.basisOf(figures),
): HTMLElement[] => [
  element('h3', '', measure.title),
  element('p', 'figure', element('strong', '', measure.inWords(value)), element('span', 'faint', basis)),
];

interface Chart {
  elements: HTMLElement[];
  mark: (week: number | null) => void;
}

/** The bars are for the pointer. The table of weeks has the same links for the keyboard and for screen readers. */
function chartOf(measure: Measure, weeks: readonly Week[], point: (week: number | null) => void): Chart {
  const values = weeks.map(measure.valueOf);
  const most = Math.max(0, ...values.map((value) => value ?? 0));
  const bars = weeks.map((week, i) => {
    const value = values[i] ?? null;
    const bar = element('i', value === null ? 'none' : '');
    bar.style.height = `${most && (100 * (value ?? 0)) / most}%`;
    const column = Object.assign(link('', viewOfWeek(week), bar), { tabIndex: -1 });
    column.addEventListener('pointerenter', () => point(i));
    return column;
  });
  const plot = Object.assign(element('div', `weeks ${measure.tone}`, ...bars), { ariaHidden: 'true' });
  plot.addEventListener('pointerleave', () => point(null));
  const readout = element('p', 'readout');
  const ends = [...new Set([weeks[0], weeks.at(-1)])].map((each) => element('span', '', each?.week ?? ''));

  function mark(at: number | null): void {
    const week = weeks[at ?? -1];
    bars.forEach((bar, i) => bar.classList.toggle('pointed', i === at));
    readout.classList.toggle('faint', !week);
    const highest = most ? `Highest week: ${measure.inWords(most)}` : '';
    fill(readout, week ? `Week of ${week.week}: ${measure.inWords(measure.valueOf(week))}` : highest);
  }
  mark(null);
  return { elements: [readout, plot, element('p', 'ends faint', ...ends)], mark };
}

export function figuresOf(fleet: Fleet, weeks: readonly Week[]): HTMLElement {
  const charts = MEASURES.map((measure) => chartOf(measure, weeks, (at) => charts.forEach(({ mark }) => mark(at))));
  const counted = `${FREQUENCY.basisOf(fleet.total)} in ${plural(daysCovered(fleet), 'day')}`;
  const cards = MEASURES.map((measure, i) =>
    element(
      'section',
      'card',
      ...(measure === FREQUENCY
        ? figureOf(measure, fleet.total, deploysAWeek(fleet), counted)
        : figureOf(measure, fleet.total)),
      ...(weeks.length ? (charts[i]?.elements ?? []) : []),
    ),
  );
  return element('div', 'figures', ...cards);
}
