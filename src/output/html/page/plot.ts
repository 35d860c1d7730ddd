// All that is said to uPlot.
import uPlot from 'uplot';
import type { PageFinding, Span } from '../data.js';
import { mostTicks, ticksIn } from './axis.js';
import { element } from './dom.js';
import type { Plan } from './plans.js';
import type { Readout } from './readout.js';
import { type Series, aligned } from './series.js';
import { colour } from './theme.js';

/** In pixels; the lanes under the plots keep the same margins. */
export const MARGIN = { left: 72, right: 12 };

/** Opacity. Findings overlap, and the lesser must not drown an error. */
const SHADES = { error: 0.16, warning: 0.05, note: 0.05 };

interface PlotOptions {
  origin: number | null;
  /** Of the record. */
  end: number;
  findings: readonly PageFinding[];
  readout: Readout;
  onZoom(span: Span): void;
  onPick(t: number): void;
}

interface Plot {
  element: HTMLElement;
  draw(view: Span, chosen: number): void;
}

function styleOf({ look, colour: name }: Series): uPlot.Series {
  const paint = (): string => colour(name);
  return {
    paths: uPlot.paths.stepped?.({ align: 1 }),
    points: { show: false },
    stroke: paint,
    fill: look === 'area' ? paint : undefined,
    width: name === 'simulated' && look === 'line' ? 5 : { area: 0, thin: 1, dashed: 1.5, line: 2 }[look],
    dash: look === 'dashed' ? [6 * devicePixelRatio, 5 * devicePixelRatio] : undefined,
  };
}

function axesOf({ levels }: Plan, origin: number | null): uPlot.Axis[] {
  const common = {
    font: '12px system-ui, sans-serif',
    stroke: () => colour('faint'),
    grid: { stroke: () => colour('rule'), width: 1 },
    ticks: { show: false },
  };
  const ticks = ({ scales: { x }, width }: uPlot): number[] =>
    ticksIn([x?.min ?? 0, x?.max ?? 1], mostTicks(width - MARGIN.left - MARGIN.right), origin).map(({ t }) => t);
  const amount: uPlot.Axis = levels
    ? { splits: [...levels.keys()], values: [...levels.values()] }
    : { incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, 10_000, 100_000] };
  return [
    { ...common, side: 0, size: 0, splits: ticks, values: [] },
    { ...common, ...amount, size: MARGIN.left },
  ];
}

/** Paints a stretch of time from top to bottom, wide enough to be seen. */
function band(plot: uPlot, [from, to]: Span, name: string, alpha: number): void {
  const { ctx, bbox } = plot;
  const left = Math.max(plot.valToPos(from, 'x', true), bbox.left);
  const right = Math.min(plot.valToPos(to, 'x', true), bbox.left + bbox.width);
  if (right < left) return;
  ctx.save();
  Object.assign(ctx, { fillStyle: colour(name), globalAlpha: alpha });
  ctx.fillRect(left, bbox.top, Math.max(right - left, 2 * devicePixelRatio), bbox.height);
  ctx.restore();
}

function shade(plot: uPlot, { span, severity, ongoing }: PageFinding, end: number): void {
  if (span) band(plot, [span[0], ongoing ? end : span[1]], severity, SHADES[severity]);
}

/** Where a simulation goes on, the observed pods would otherwise seem to drop to none. */
function noteEnd(plot: uPlot, end: number): void {
  const { ctx, bbox } = plot;
  const gap = 8 * devicePixelRatio;
  const left = Math.max(plot.valToPos(end, 'x', true), bbox.left) + gap;
  const text = 'Simulated only';
  ctx.save();
  Object.assign(ctx, {
    font: `${12 * devicePixelRatio}px system-ui, sans-serif`,
    fillStyle: colour('faint'),
    textAlign: 'left',
    textBaseline: 'bottom',
  });
  if (left + ctx.measureText(text).width < bbox.left + bbox.width)
    ctx.fillText(text, left, bbox.top + bbox.height - 2 * gap);
  ctx.restore();
}

export function plotIn(plan: Plan, options: PlotOptions): Plot {
  const { title, height, levels, series } = plan;
  const { origin, end, findings, readout } = options;
  const top = levels && Math.max(1, ...levels.keys());
  const host = element('div', levels ? 'plot captioned' : 'plot', element('span', '', title));
  let chosen = 0;
  const plot = new uPlot(
    {
      width: 600,
      height,
      padding: [8, MARGIN.right, 8, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 4 }, bind: { dblclick: () => null } },
      scales: { x: { time: false }, y: { range: (_plot, _min, max) => [0, top ?? Math.max(1, max) * 1.08] } },
      axes: axesOf(plan, origin),
      series: [{}, ...series.map(styleOf)],
      hooks: {
        drawAxes: [(self) => findings.forEach((finding) => shade(self, finding, end))],
        draw: [(self) => band(self, [chosen, chosen], 'accent', 0.9), (self) => levels || noteEnd(self, end)],
        setSelect: [
          (self) => {
            const { left, width } = self.select;
            if (width) options.onZoom([self.posToVal(left, 'x'), self.posToVal(left + width, 'x')]);
            self.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          },
        ],
      },
    },
    aligned(series),
    host,
  );
  const { over } = plot;
  over.addEventListener('click', ({ offsetX }) => options.onPick(plot.posToVal(offsetX, 'x')));
  over.addEventListener('pointermove', ({ offsetX }) =>
    readout.show(plot.posToVal(offsetX, 'x'), MARGIN.left + offsetX),
  );
  over.addEventListener('pointerleave', () => readout.hide());
  return {
    element: host,
    draw([min, max], t) {
      chosen = t;
      plot.batch(() => {
        plot.setSize({ width: host.clientWidth, height });
        plot.setScale('x', { min, max });
      });
    },
  };
}
