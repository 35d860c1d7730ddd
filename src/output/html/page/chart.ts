// The plots, the lanes and their controls, around one view of time.
import { formatDuration } from '../../../core/time.js';
import type { Section, Span } from '../data.js';
import { padded, within, zoomed } from './axis.js';
import { button, element, fill, named } from './dom.js';
import { lanesOf } from './lanes.js';
import { MARGIN, type PlotOptions, plotIn } from './plot.js';
import { type Series, podSeries, weightSeries } from './series.js';

const HINT = 'Click to choose a moment, drag to zoom. Keys: ← → moments, + − zoom, Shift ← → pan, 0 everything.';

export interface Chart {
  element: HTMLElement;
  draw(): void;
  look(span: Span): void;
  mark(point: number): void;
}

function legendEntry({ label, look, colour }: Series): HTMLElement {
  const swatch = element('i', look);
  swatch.style.color = `var(--${colour})`;
  return element('span', '', swatch, label);
}

function extentOf({ points, whatIf, findings }: Section): Span {
  const ends = [
    points.at(-1)?.t,
    whatIf && whatIf.t + whatIf.simulated.seconds,
    ...findings.map(({ span }) => span?.[1]),
  ];
  return padded([points[0]?.t ?? 0, Math.max(...ends.map((t) => t ?? 0))], 0.02);
}

export function chartOf(section: Section, choose: (point: number) => void): Chart {
  const { points, origin } = section;
  const whole = extentOf(section);
  let view = whole;
  let chosen = 0;
  const now = (): number => points[chosen]?.t ?? 0;
  const inView = (t: number): boolean => t >= view[0] && t <= view[1];

  function look(span: Span): void {
    view = within(span, whole);
    draw();
  }
  const zoom = (factor: number) => () => look(zoomed(view, factor, inView(now()) ? now() : (view[0] + view[1]) / 2));
  const shift = (by: number): void => look([view[0] + by, view[1] + by]);
  const pan = (share: number) => () => shift((view[1] - view[0]) * share);
  const step = (by: number) => () => choose(Math.max(0, Math.min(points.length - 1, chosen + by)));
  function onPick(t: number): void {
    const distances = points.map((point) => Math.abs(point.t - t));
    choose(distances.indexOf(Math.min(...distances)));
  }

  const pods = podSeries(section, whole[1]);
  const findings = section.findings.filter(({ ignored }) => ignored === null);
  const plans: Pick<PlotOptions, 'series' | 'height' | 'unit'>[] = [
    { series: pods, height: 250, unit: 'pods' },
    { series: weightSeries(section, whole[1]), height: 56, unit: 'per cent' },
  ];
  const plots = plans
    .filter(({ series }) => series.length)
    .map((plan) => {
      const host = element('div', 'plot', element('span', '', plan.unit === 'pods' ? 'Pods' : 'Weight'));
      return { host, plot: plotIn(host, { ...plan, origin, findings, onZoom: look, onPick }) };
    });
  const lanesIn = lanesOf(points, choose);
  const lanes = element('div', '');
  const legend = element('div', 'legend');
  const width = element('output', 'faint');

  function draw(): void {
    for (const { plot } of plots) plot.draw(view, now());
    fill(lanes, ...lanesIn(view));
    const seen = points.filter(({ t }, i) => t <= view[1] && (points[i + 1]?.t ?? Infinity) >= view[0]);
    const listed = pods.filter(({ showsIn }) => !showsIn || seen.some(showsIn));
    fill(legend, ...listed.slice(-12).reverse().map(legendEntry));
    fill(width, origin === null ? 'In order; the record has no times' : `${formatDuration(view[1] - view[0])} in view`);
  }

  const keys: Record<string, () => void> = {
    ArrowLeft: step(-1),
    ArrowRight: step(1),
    'Shift ArrowLeft': pan(-0.25),
    'Shift ArrowRight': pan(0.25),
    '+': zoom(0.5),
    '=': zoom(0.5),
    '-': zoom(2),
    '0': () => look(whole),
  };
  const area = element('div', 'chart', ...plots.map(({ host }) => host), lanes);
  Object.assign(area, { tabIndex: 0, role: 'application', ariaLabel: `Available pods over time. ${HINT}` });
  area.style.setProperty('--left', `${MARGIN.left}px`);
  area.style.setProperty('--right', `${MARGIN.right}px`);
  // A click on a mark would focus a button that the next drawing replaces.
  area.addEventListener('click', () => area.focus({ preventScroll: true }));
  area.addEventListener('keydown', (event) => {
    const act = (event.shiftKey ? keys[`Shift ${event.key}`] : undefined) ?? keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });

  const controls = element(
    'div',
    'controls',
    width,
    named('Previous moment', button('control', step(-1), '←')),
    named('Next moment', button('control', step(1), '→')),
    named('Zoom in', button('control', zoom(0.5), '+')),
    named('Zoom out', button('control', zoom(2), '−')),
    button('control', () => look(whole), 'Everything'),
  );
  const foot = element('div', 'bar', element('span', 'faint hint', HINT), controls);
  return {
    element: element('section', 'card', legend, area, foot),
    draw,
    look,
    mark(point) {
      chosen = point;
      shift(inView(now()) ? 0 : now() - (view[0] + view[1]) / 2);
    },
  };
}
