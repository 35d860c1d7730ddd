// One moment in full: the decision, the spec diff, the state, and the source lines.
import { lookUp, uniqueBy } from '../../../core/collections.js';
import { exactValue } from '../../../core/range.js';
import { sentence } from '../../../core/words.js';
import { type PageData, type Place, type Point, keyOf, placesIn } from '../data.js';
import { shortTime } from '../words.js';
import { type Child, badge, element, table } from './dom.js';

const decisionOf = ({ text, result, expected, why }: Point['decisions'][number]): HTMLElement =>
  element(
    'div',
    'decision',
    element('strong', '', text),
    ' ',
    badge(result),
    result === 'diverged' ? element('p', '', `The model expects ${expected.join(', ') || 'no such write'}.`) : null,
    why && element('p', '', sentence(why)),
  );

/** The last change of the spec: the one that the controller is acting on. */
function diffOf(soFar: readonly Point[]): Child[] {
  const point = soFar.findLast(({ events }) => events.some(({ changes }) => changes.length));
  if (!point) return [];
  const lines = point.events
    .flatMap(({ changes }) => changes)
    .flatMap(({ field, from, to }) => [
      from === null ? null : element('del', '', `− ${field}: ${from}`),
      to === null ? null : element('ins', '', `+ ${field}: ${to}`),
    ]);
  const title = point === soFar.at(-1) ? 'Spec diff' : `Last spec diff ${shortTime(point.time)}`;
  return [element('h4', '', title), element('div', 'diff', ...lines)];
}

function stateOf({ available, floor, ceiling, weight, step, wait, groups }: Point): Child[] {
  const facts = Object.entries({
    available,
    floor,
    ceiling: ceiling && (exactValue(ceiling) ?? `${ceiling.min} to ${ceiling.max}`),
    weight: weight === null ? null : `${weight}%`,
    step,
  })
    .filter(([, value]) => value !== null)
    .map(([name, value]) => element('span', '', `${name} `, element('strong', '', `${value}`)));
  const rows = groups.map(({ id, role, revision, size, available: ready }) =>
    [id, revision, role, size, ready].map((cell) => `${cell ?? 'unknown'}`),
  );
  return [
    element('h4', '', 'State afterwards'),
    element('p', 'facts', ...facts),
    rows.length ? table(['Pods of', 'Revision', 'Role', 'Size', 'Available'], rows) : null,
    wait && element('p', 'faint', sentence(wait)),
  ];
}

function sourceOf(place: Place, lines: PageData['lines']): HTMLElement {
  const text = element('pre', '', lookUp(lines, keyOf(place)) ?? 'The text of this record is not available.');
  return element('figure', '', element('figcaption', 'faint', `${place.path}:${place.line}`), text);
}

/** Of the last point in `soFar`. `cited` is the line of evidence that led here, which may lie outside any point. */
export function detailsOf(soFar: readonly Point[], cited: Place | null, lines: PageData['lines']): Child[] {
  const point = soFar.at(-1);
  const places = uniqueBy([...(cited ? [cited] : []), ...(point ? placesIn(point) : [])], keyOf);
  return [
    element('h3', '', point?.time ? `At ${point.time.replace('T', ' ').replace('Z', ' UTC')}` : 'At this point'),
    ...(point?.events.map(({ text }) => element('p', '', element('strong', '', text))) ?? []),
    ...(point?.decisions.map(decisionOf) ?? []),
    ...diffOf(soFar),
    ...(point ? stateOf(point) : []),
    element('h4', '', 'Source'),
    ...places.map((place) => sourceOf(place, lines)),
  ];
}
