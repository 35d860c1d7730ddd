// Steps, analyses, actions and decisions, in rows under the plots and on their time axis.
import { groupBy } from '../../../core/collections.js';
import type { Lane, Point, Span } from '../data.js';
import { button, element, named } from './dom.js';

interface Mark {
  point: number;
  t: number;
  /** Set for what lasts. */
  until?: number;
  text: string;
  bad: boolean;
}

/** Marks closer than this share of the view would hide each other. */
const CROWDED = 1 / 100;

function stepMarks(points: readonly Point[]): Mark[] {
  const starts = [...points.entries()].filter(([i, { step, afterGap }]) => afterGap || step !== points[i - 1]?.step);
  return starts.flatMap(([point, { t, step }], i) => {
    const [next, following] = starts[i + 1] ?? [points.length];
    const until = following?.afterGap ? points[next - 1]?.t : following?.t;
    return step === null ? [] : { point, t, until: until ?? Infinity, text: step, bad: false };
  });
}

const eventMarks = (points: readonly Point[], wanted: Lane): Mark[] =>
  points.flatMap(({ t, events }, point) =>
    events.filter(({ lane }) => lane === wanted).map(({ text, bad }) => ({ point, t, text, bad })),
  );

const decisionMarks = (points: readonly Point[]): Mark[] =>
  points.flatMap(({ t, decisions }, point) =>
    decisions.map(({ text, result }) => ({ point, t, text, bad: result === 'diverged' })),
  );

function trackOf(marks: readonly Mark[], [from, to]: Span, choose: (point: number) => void): HTMLElement {
  const share = (t: number): number => Math.max(0, Math.min(1, (t - from) / (to - from)));
  const visible = marks.filter(({ t, until = t }) => until >= from && t <= to);
  const crowds = [...groupBy(visible, ({ t }) => Math.floor(share(t) / CROWDED)).values()];
  const shown = crowds.flatMap((crowd) => crowd.find(({ bad }) => bad) ?? crowd.at(-1) ?? []);
  const controls = shown.map(({ point, t, until, text, bad }, i) => {
    const className = `${until === undefined ? 'point' : 'stretch'}${bad ? ' bad' : ''}`;
    const room = share(until ?? shown[i + 1]?.t ?? to) - share(t);
    const control = button(className, () => choose(point), room > 0.06 ? text : null);
    // The arrow keys reach every moment, so the marks need not be tab stops.
    control.tabIndex = -1;
    control.style.left = `${100 * share(t)}%`;
    control.style[until === undefined ? 'maxWidth' : 'width'] = `${100 * room}%`;
    return named(crowds[i]?.map((mark) => mark.text).join('\n') ?? text, control);
  });
  return element('div', 'track', ...controls);
}

export function lanesOf(points: readonly Point[], choose: (point: number) => void): (view: Span) => HTMLElement[] {
  const lanes = Object.entries({
    Steps: stepMarks(points),
    Analyses: eventMarks(points, 'analysis'),
    Actions: eventMarks(points, 'action'),
    Decisions: decisionMarks(points),
    Troubles: eventMarks(points, 'trouble'),
  }).filter(([, marks]) => marks.length);
  return (view) =>
    lanes.map(([name, marks]) => element('div', 'lane', element('span', '', name), trackOf(marks, view, choose)));
}
