// Steps, analyses, actions and decisions, in rows under the plots and on their time axis.
import { groupBy } from '../../../domain/collections.js';
import type { Lane, Scene, Span } from '../data.js';
import { button, element, named } from './dom.js';

interface Mark {
  scene: number;
  t: number;
  /** Set for what lasts. */
  until?: number;
  text: string;
  bad: boolean;
}

/** Marks closer than this share of the view would hide each other. */
const CROWDED = 1 / 100;

function stepMarks(scenes: readonly Scene[]): Mark[] {
  const starts = [...scenes.entries()].filter(([i, { step, afterGap }]) => afterGap || step !== scenes[i - 1]?.step);
  return starts.flatMap(([scene, { t, step }], i) => {
    const [next, following] = starts[i + 1] ?? [scenes.length];
    const until = following?.afterGap ? scenes[next - 1]?.t : following?.t;
    return step === null ? [] : { scene, t, until: until ?? Infinity, text: step, bad: false };
  });
}

const eventMarks = (scenes: readonly Scene[], wanted: Lane): Mark[] =>
  scenes.flatMap(({ t, events }, scene) =>
    events.filter(({ lane }) => lane === wanted).map(({ text, bad }) => ({ scene, t, text, bad })),
  );

const decisionMarks = (scenes: readonly Scene[]): Mark[] =>
  scenes.flatMap(({ t, decisions }, scene) =>
    decisions.map(({ text, result }) => ({ scene, t, text, bad: result === 'diverged' })),
  );

function trackOf(marks: readonly Mark[], [from, to]: Span, choose: (scene: number) => void): HTMLElement {
  const share = (t: number): number => Math.max(0, Math.min(1, (t - from) / (to - from)));
  const visible = marks.filter(({ t, until = t }) => until >= from && t <= to);
  const crowds = [...groupBy(visible, ({ t }) => Math.floor(share(t) / CROWDED)).values()];
  const shown = crowds.flatMap((crowd) => crowd.find(({ bad }) => bad) ?? crowd.at(-1) ?? []);
  const controls = shown.map(({ scene, t, until, text, bad }, i) => {
    const className = `${until === undefined ? 'point' : 'stretch'}${bad ? ' bad' : ''}`;
    const room = share(until ?? shown[i + 1]?.t ?? to) - share(t);
    const control = button(className, () => choose(scene), room > 0.06 ? text : null);
    // The arrow keys reach every moment, so the marks need not be tab stops.
    control.tabIndex = -1;
    control.style.left = `${100 * share(t)}%`;
    control.style[until === undefined ? 'maxWidth' : 'width'] = `${100 * room}%`;
    return named(crowds[i]?.map((mark) => mark.text).join('\n') ?? text, control);
  });
  return element('div', 'track', ...controls);
}

export function lanesOf(scenes: readonly Scene[], choose: (scene: number) => void): (view: Span) => HTMLElement[] {
  const lanes = Object.entries({
    Steps: stepMarks(scenes),
    Analyses: eventMarks(scenes, 'analysis'),
    Actions: eventMarks(scenes, 'action'),
    Decisions: decisionMarks(scenes),
    Troubles: eventMarks(scenes, 'trouble'),
  }).filter(([, marks]) => marks.length);
  return (view) =>
    lanes.map(([name, marks]) => element('div', 'lane', element('span', '', name), trackOf(marks, view, choose)));
}
