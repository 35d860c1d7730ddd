// The plots and the lanes, around one view of time.
import { formatDuration } from '../../../core/time.js';
import type { Point, Section, Span } from '../data.js';
import { padded, within, zoomed } from './axis.js';
import { HINT, type Moves, controlsOf, listenToKeys } from './chart-controls.js';
import { element, fill } from './dom.js';
import { laneOf, rulerOf } from './lanes.js';
import { type Cited, markLanes } from './marks.js';
import { plansOf } from './plans.js';
import { MARGIN, plotIn } from './plot.js';
import { readoutOf } from './readout.js';
import type { Series } from './series.js';

interface ChartListener {
  /** A click on a plot or a mark. */
  onPick(point: number, cited?: Cited): void;
  onStep(point: number): void;
  onLook(view: Span): void;
}

interface Chart {
  element: HTMLElement;
  draw(): void;
  /** With no span, at everything. */
  look(span?: Span): void;
  mark(point: number): void;
  view(): Span;
}

function legendEntry({ label, labelAt, look, colour }: Series, chosen: Point | undefined): HTMLElement {
  const swatch = element('i', look);
  swatch.style.color = `var(--${colour})`;
  return element('span', '', swatch, (chosen && labelAt?.(chosen)) ?? label);
}

/** With a margin, in which the last state can be seen. */
function extentOf({ points, findings }: Section, atLeast = 0): Span {
  const ends = [points.at(-1)?.t, ...findings.map(({ span }) => span?.[1])];
  return padded([points[0]?.t ?? 0, Math.max(atLeast, ...ends.map((t) => t ?? 0))], 0.02);
}

/** Null if there is nothing to draw, as for a Job or for the one moment of `kubectl get`. */
export function chartOf(section: Section, listener: ChartListener): Chart | null {
  const { points, origin, whatIf } = section;
  // A simulation may outlast the record, and nothing observed is drawn there.
  const [, end] = extentOf(section);
  const whole = extentOf(section, whatIf ? whatIf.t + whatIf.simulated.seconds : 0);
  const plans = plansOf(section, end);
  const marked = markLanes(section, end);
  const times = new Set(marked.flatMap(({ marks }) => marks.map(({ t }) => t)));
  const isStill = points.length < 2 && !whatIf;
  if (isStill || (!plans.length && times.size < 2)) return null;

  let view = whole;
  let chosen = 0;
  const now = (): number => points[chosen]?.t ?? 0;
  const inView = (t: number): boolean => t >= view[0] && t <= view[1];
  const shifted = (by: number): Span => [view[0] + by, view[1] + by];
  function look(span = whole): void {
    view = within(span, whole);
    draw();
  }
  function move(span: Span): void {
    look(span);
    listener.onLook(view);
  }
  const moves: Moves = {
    step: (by) => listener.onStep(Math.max(0, Math.min(points.length - 1, chosen + by))),
    zoom: (factor) => move(zoomed(view, factor, inView(now()) ? now() : (view[0] + view[1]) / 2)),
    pan: (share) => move(shifted((view[1] - view[0]) * share)),
    everything: () => move(whole),
  };
  function onPick(t: number): void {
    const distances = points.map((point) => Math.abs(point.t - t));
    // Of the points that share a time, the last is the one that the plot goes on with.
    listener.onPick(distances.lastIndexOf(Math.min(...distances)));
  }

  const readout = readoutOf(section, end);
  const findings = section.findings.filter(({ ignored }) => ignored === null);
  const plots = plans.map((plan) => plotIn(plan, { origin, end, findings, readout, onZoom: move, onPick }));
  const ruler = element('div', '');
  const lanes = element('div', '');
  const caption = marked[0]?.look === 'service' ? element('p', 'caption', 'Each Service’s traffic and pods') : null;
  const legend = element('div', 'legend');
  const length = element('output', 'faint');
  const area = element('div', 'chart', ruler, ...plots.map((plot) => plot.element), lanes, readout.element);

  function draw(): void {
    const scale = { view, width: area.clientWidth - MARGIN.left - MARGIN.right };
    for (const plot of plots) plot.draw(view, now());
    fill(ruler, rulerOf(scale, origin));
    fill(
      lanes,
      caption,
      ...marked.map((lane) => laneOf(lane, scale, ({ point, cited }) => listener.onPick(point, cited))),
    );
    const seen = points.filter(({ t }, i) => t <= view[1] && (points[i + 1]?.t ?? Infinity) >= view[0]);
    const listed = plans
      .flatMap(({ series }) => series)
      .filter(({ label, showsIn }) => label && (!showsIn || seen.some(showsIn)));
    fill(
      legend,
      ...listed
        .slice(-12)
        .reverse()
        .map((series) => legendEntry(series, points[chosen])),
    );
    fill(
      length,
      origin === null ? 'In order; the record has no times' : `${formatDuration(view[1] - view[0])} in view`,
    );
  }

  Object.assign(area, { tabIndex: 0, role: 'application', ariaLabel: `The workload over time. ${HINT}` });
  area.style.setProperty('--left', `${MARGIN.left}px`);
  area.style.setProperty('--right', `${MARGIN.right}px`);
  listenToKeys(area, moves);
  const foot = element(
    'div',
    'bar',
    element('span', 'faint hint', 'Click a moment, drag to zoom. Keys: ← → + − 0'),
    controlsOf(moves, length),
  );
  return {
    element: element('section', 'card', legend, area, foot),
    draw,
    look,
    view: () => view,
    mark(point) {
      chosen = point;
      look(shifted(inView(now()) ? 0 : now() - (view[0] + view[1]) / 2));
    },
  };
}
