// The time axis: which stretch is in view, and how its ticks read.
import type { Span } from '../data.js';

const NARROWEST = 1e-5;

const DECIMAL = [1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1].flatMap((unit) => [unit, 2 * unit, 5 * unit]);
const SEXAGESIMAL = [1, 60].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit));
const HOURS = [1, 2, 3, 6, 12, 24, 48, 168, 720, 2160, 8760].map((hours) => hours * 3600);

/** For a track this many pixels wide. */
export const mostTicks = (width: number): number => Math.max(2, width / 110);

/** Round times in the span, at most `most` of them, each with as many digits as tell it from the next. */
export function ticksIn([from, to]: Span, most: number, origin: number | null): { t: number; label: string }[] {
  const steps = [...(origin === null ? [] : DECIMAL), ...SEXAGESIMAL, ...HOURS];
  const step = steps.find((each) => (to - from) / each <= most) ?? to - from;
  const offset = step < 1 ? 0 : (origin ?? 0) % step;
  const first = Math.ceil((from + offset) / step);
  const last = Math.floor((to + offset) / step);
  return Array.from({ length: last - first + 1 }, (_, i) => {
    const t = (first + i) * step - offset;
    return { t, label: origin === null ? `#${t + 1}` : clock(origin, t, step) };
  });
}

function clock(origin: number, t: number, step: number): string {
  const micros = Math.round(t * 1e6);
  const seconds = Math.floor(micros / 1e6);
  const iso = new Date((origin + seconds) * 1000).toISOString();
  if (step >= 86_400) return iso.slice(0, 10);
  if (step >= 3600) return iso.slice(5, 16).replace('T', ' ');
  if (step >= 1) return iso.slice(11, step >= 60 ? 16 : 19);
  const fraction = String(micros - seconds * 1e6).padStart(6, '0');
  return `${iso.slice(11, 19)}.${fraction.slice(0, Math.ceil(-Math.log10(step) - 1e-9))}`;
}

export const timeAt = (t: number, origin: number | null): string =>
  origin === null ? `#${Math.floor(t) + 1}` : clock(origin, t, 0.001);

/** With a share of its length added on each side. An instant gets a second. */
export function padded([from, to]: Span, share: number): Span {
  const margin = (to - from) * share || 0.5;
  return [from - margin, to + margin];
}

/** `centre` stays where it is on the screen. */
export const zoomed = ([from, to]: Span, factor: number, centre: number): Span => [
  centre - (centre - from) * factor,
  centre + (to - centre) * factor,
];

/** The nearest span that lies inside `whole` and is wide enough to draw. */
export function within([from, to]: Span, whole: Span): Span {
  const width = Math.min(Math.max(to - from, NARROWEST), whole[1] - whole[0]);
  const start = Math.max(whole[0], Math.min((from + to - width) / 2, whole[1] - width));
  return [start, start + width];
}
