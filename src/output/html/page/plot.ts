// All that is said to uPlot.
import uPlot from 'uplot';
import type { PageFinding, Span } from '../data.js';
import { ticksIn } from './axis.js';
import { type Series, aligned } from './series.js';
import { colour } from './theme.js';

/** In pixels; the lanes under the plots keep the same margins. */
export const MARGIN = { left: 84, right: 16 };

const TICK_ROOM = 120;

/** Opacity. Findings overlap, and the lesser must not drown an error. */
const SHADES = { error: 0.16, warning: 0.05, note: 0.05 };

export interface PlotOptions {
  series: Series[];
  height: number;
  /** Pods have the time axis above them, and a scale that fits. */
  unit: 'pods' | 'per cent';
  origin: number | null;
  findings: readonly PageFinding[];
  onZoom(span: Span): void;
  onPick(t: number): void;
}

export interface Plot {
  draw(view: Span, chosen: number): void;
}

function styleOf({ look, colour: name }: Series): uPlot.Series {
  const paint = (): string => colour(name);
  return {
    paths: uPlot.paths.stepped?.({ align: 1 }),
    points: { show: false },
    stroke: paint,
    fill: look === 'area' ? paint : undefined,
    width: name === 'simulated' ? 5 : { area: 0, thin: 1, dashed: 1.5, line: 2 }[look],
    dash: look === 'dashed' ? [6 * devicePixelRatio, 5 * devicePixelRatio] : undefined,
  };
}

/** A label is centred on its tick, and would be cut at the right edge. */
const fits = (plot: uPlot, t: number, label: string): boolean =>
  plot.valToPos(t, 'x', true) / devicePixelRatio + label.length * 4 < plot.width;

function axesOf({ unit, origin }: PlotOptions): uPlot.Axis[] {
  const common = {
    font: '12px system-ui, sans-serif',
    stroke: () => colour('faint'),
    grid: { stroke: () => colour('rule'), width: 1 },
    ticks: { show: false },
  };
  const ticks = ({ scales: { x }, width }: uPlot): ReturnType<typeof ticksIn> =>
    ticksIn([x?.min ?? 0, x?.max ?? 1], Math.max(2, width / TICK_ROOM), origin);
  const time: uPlot.Axis = {
    ...common,
    side: 0,
    size: unit === 'pods' ? 26 : 0,
    splits: (plot) => ticks(plot).map(({ t }) => t),
    values: (plot) => ticks(plot).map(({ t, label }) => (unit === 'pods' && fits(plot, t, label) ? label : '')),
  };
  const amount: uPlot.Axis =
    unit === 'pods'
      ? { incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, 10_000, 100_000] }
      : { splits: [0, 100], values: ['0%', '100%'] };
  return [time, { ...common, ...amount, size: MARGIN.left }];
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

export function plotIn(host: HTMLElement, plan: PlotOptions): Plot {
  let chosen = 0;
  const plot = new uPlot(
    {
      width: 600,
      height: plan.height,
      padding: [plan.unit === 'pods' ? 0 : 8, MARGIN.right, 8, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 4 }, bind: { dblclick: () => null } },
      scales: {
        x: { time: false },
        y: { range: (_plot, _min, max) => [0, plan.unit === 'pods' ? Math.max(1, max) * 1.08 : 100] },
      },
      axes: axesOf(plan),
      series: [{}, ...plan.series.map(styleOf)],
      hooks: {
        drawAxes: [
          (self) => plan.findings.forEach(({ span, severity }) => span && band(self, span, severity, SHADES[severity])),
        ],
        draw: [(self) => band(self, [chosen, chosen], 'accent', 0.9)],
        setSelect: [
          (self) => {
            const { left, width } = self.select;
            if (width) plan.onZoom([self.posToVal(left, 'x'), self.posToVal(left + width, 'x')]);
            self.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          },
        ],
      },
    },
    aligned(plan.series),
    host,
  );
  plot.over.addEventListener('click', ({ offsetX }) => plan.onPick(plot.posToVal(offsetX, 'x')));
  return {
    draw([min, max], t) {
      chosen = t;
      plot.batch(() => {
        plot.setSize({ width: host.clientWidth, height: plan.height });
        plot.setScale('x', { min, max });
      });
    },
  };
}
