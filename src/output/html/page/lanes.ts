// Lays marks out in rows, on the plots' time axis.
import { groupBy } from '../../../core/collections.js';
import type { Span } from '../data.js';
import { mostTicks, ticksIn } from './axis.js';
import { button, element, named } from './dom.js';
import type { Mark, MarkLane } from './marks.js';

/** In pixels. Marks closer than `crowded` would hide each other, and a label is cut to no less than `label`. */
const SIZE = { crowded: 9, dot: 14, edge: 8, label: 60, row: 20 };

const MOST_CAUSE_ROWS = 4;

export interface Scale {
  view: Span;
  /** Of a track, in pixels. */
  width: number;
}

const xOf = (t: number, { view: [from, to], width }: Scale): number =>
  width * Math.max(0, Math.min(1, (t - from) / (to - from)));

const pen = document.createElement('canvas').getContext('2d');

/** In the style sheet's font for a lane, which is bold for a cause and for a Service that is short. */
function textWidth(text: string, bold = false): number {
  if (!pen) return 0;
  pen.font = `${bold ? 600 : 400} 12px system-ui, sans-serif`;
  return pen.measureText(text).width;
}

const widthOf = ({ text, cited, bad, until }: Mark, label = text): number =>
  until === undefined ? SIZE.dot + textWidth(label, cited !== undefined) : SIZE.edge + textWidth(label, bad);

/** The longest wording that fits. Only a text with no numbers to lose is cut. */
function labelFor(mark: Mark, room: number): string | null {
  const { text, briefs } = mark;
  const fitting = [text, ...(briefs ?? [])].find((each) => widthOf(mark, each) <= room);
  return fitting ?? (!briefs && room > SIZE.label ? text : null);
}

interface Placed {
  mark: Mark;
  label: string | null;
  /** All that it stands for. */
  title: string;
  style: Partial<CSSStyleDeclaration>;
  /** Its label lies to its left. */
  flipped?: boolean;
}

function inOneRow(marks: readonly Mark[], scale: Scale): Placed[] {
  const lengthOf = ({ t, until = t }: Mark): number => xOf(until, scale) - xOf(t, scale);
  const crowds = [
    ...groupBy(marks, (mark) =>
      lengthOf(mark) > SIZE.crowded ? mark : Math.floor(xOf(mark.t, scale) / SIZE.crowded),
    ).values(),
  ];
  const shown = crowds.flatMap((crowd) => crowd.find(({ bad }) => bad) ?? crowd.at(-1) ?? []);
  return shown.map((mark, i) => {
    const crowd = crowds[i] ?? [];
    const lasts = mark.until !== undefined;
    const left = xOf((lasts ? crowd[0]?.t : undefined) ?? mark.t, scale);
    const room = xOf(crowd.at(-1)?.until ?? shown[i + 1]?.t ?? Infinity, scale) - left;
    const previous = shown[i - 1];
    const before = left - (previous ? xOf(previous.t, scale) + widthOf(previous) : 0);
    const flipped = !lasts && room < widthOf(mark) && before > room && i === shown.length - 1;
    return {
      mark,
      flipped,
      label: labelFor(mark, flipped ? before : room),
      title: crowd.map(({ text }) => text).join('\n'),
      style: { left: `${left}px`, [lasts ? 'width' : 'maxWidth']: `${flipped ? before : room}px` },
    };
  });
}

function stacked(marks: readonly Mark[], scale: Scale): Placed[] {
  const ends: number[] = [];
  return marks.map((mark) => {
    const left = xOf(mark.t, scale);
    const after = scale.width - left;
    const flipped = left > after && widthOf(mark, mark.briefs?.[0]) > after;
    const room = flipped ? left : after;
    const text = labelFor(mark, room);
    const length = Math.min(room, widthOf(mark, text ?? ''));
    const free = [...ends, -Infinity].findIndex((end) => end <= (flipped ? left - length : left));
    const row = Math.min(free, MOST_CAUSE_ROWS);
    if (free < MOST_CAUSE_ROWS) ends[row] = flipped ? left + SIZE.dot : left + length;
    return {
      mark,
      flipped,
      label: free < MOST_CAUSE_ROWS ? text : null,
      title: mark.text,
      style: { left: `${left}px`, top: `${2 + row * SIZE.row}px`, maxWidth: `${room}px` },
    };
  });
}

function controlOf({ mark, label, title, style, flipped }: Placed, choose: (mark: Mark) => void): HTMLElement {
  const control = button(mark.until === undefined ? 'point' : 'stretch', () => choose(mark), label);
  control.classList.toggle('bad', mark.bad);
  control.classList.toggle('flipped', Boolean(flipped));
  // The arrow keys reach every moment, so the marks need not be tab stops.
  control.tabIndex = -1;
  Object.assign(control.style, style);
  if (mark.level !== undefined) control.style.setProperty('--level', `${mark.level}%`);
  return named(title, control);
}

export function laneOf({ name, look, marks }: MarkLane, scale: Scale, choose: (mark: Mark) => void): HTMLElement {
  const [from, to] = scale.view;
  const visible = marks.filter(({ t, until = t }) => until >= from && t <= to);
  const placed = (look === 'causes' ? stacked : inOneRow)(visible, scale);
  const track = element('div', 'track', ...placed.map((each) => controlOf(each, choose)));
  if (look === 'causes')
    track.style.height = `${4 + SIZE.row * Math.max(1, new Set(placed.map(({ style }) => style.top)).size)}px`;
  return element('div', `lane ${look}`, element('span', '', name), track);
}

/** The times, above the plots and the lanes. */
export function rulerOf(scale: Scale, origin: number | null): HTMLElement {
  const labels = ticksIn(scale.view, mostTicks(scale.width), origin).flatMap(({ t, label }) => {
    const tick = element('span', '', label);
    tick.style.left = `${xOf(t, scale)}px`;
    // A label is centred on its tick, and would be cut at the right edge.
    return xOf(t, scale) + textWidth(label) / 2 < scale.width + SIZE.dot ? tick : [];
  });
  return element('div', 'ruler', ...labels);
}
