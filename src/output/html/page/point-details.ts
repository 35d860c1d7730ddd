// The chosen moment: what happened, the state that it left, and the records behind it.
import { lookUp, uniqueBy } from '../../../core/collections.js';
import { exactValue } from '../../../core/range.js';
import { sentence } from '../../../core/words.js';
import { type PageData, type Point, type Section, keyOf, placesIn } from '../data.js';
import { clockOf, shortTime } from '../words.js';
import { type Child, badge, element, table } from './dom.js';
import { type Cited, serviceInWords } from './marks.js';
import { diffOf, sourceOf } from './source.js';

/** A bare "reproduced" beside the cut that caused an outage would read as approval. */
const RESULTS = {
  reproduced: 'as the model expects',
  diverged: 'differs from the model',
  undetermined: 'not checked',
};

const decisionOf = ({ text, result, expected, why }: Point['decisions'][number]): HTMLElement =>
  element(
    'div',
    'decision',
    element('strong', '', text),
    ' ',
    badge(result === 'diverged' ? result : '', RESULTS[result]),
    result === 'diverged' ? element('p', '', `The model expects ${expected.join(', ') || 'no such write'}.`) : null,
    why && element('p', '', sentence(why)),
  );

/** The last change of the spec: the one that the controller is acting on. */
function specDiffOf(soFar: readonly Point[]): Child[] {
  const point = soFar.findLast(({ events }) => events.some(({ changes }) => changes.length));
  if (!point) return [];
  const title = point === soFar.at(-1) ? 'Spec diff' : `Last spec diff ${shortTime(point.time)}`;
  return [element('h4', '', title), diffOf(point.events.flatMap(({ changes }) => changes))];
}

function stateOf({ available, floor, ceiling, weight, step, wait, groups, services }: Point, title: string): Child[] {
  const facts = Object.entries({
    available,
    floor,
    ceiling: ceiling && (exactValue(ceiling) ?? `${ceiling.min} to ${ceiling.max}`),
    weight: weight === null || services.length ? null : `${weight}%`,
    step,
    ...Object.fromEntries(services.map((service) => [`${service.name} Service`, serviceInWords(service)])),
  })
    .filter(([, value]) => value !== null)
    .map(([name, value]) => element('span', '', `${name} `, element('strong', '', `${value}`)));
  const rows = groups.map(({ id, name, revision, size, available: ready }) => [
    element('span', '', `${name} `, element('span', 'faint', id.replace(`${name} `, ''))),
    revision,
    ...[size, ready].map((cell) => `${cell ?? '?'}`),
  ]);
  if (!facts.length && !rows.length && !wait) return [];
  return [
    element('h4', '', title),
    element('p', 'facts', ...facts),
    rows.length ? table(['Pods of', 'Revision', 'Size', 'Available'], rows) : null,
    wait && element('p', 'faint', sentence(wait)),
  ];
}

function happeningsOf({ events, flaps, decisions }: Point, cited: Cited | null): Child[] {
  const written = decisions.length
    ? []
    : flaps.map(({ target, value }) => (value ? `${target}: ${value}` : 'a sync changes nothing'));
  return [
    ...[...events.map(({ text }) => text), ...written]
      .filter((text) => text !== cited?.shows)
      .map((text) => element('p', '', element('strong', '', text))),
    ...decisions.map(decisionOf),
  ];
}

/** `cited` is the line of evidence that led here. It may lie outside any point, and then keeps its own time. */
export function detailsOf(
  { points, writes }: Section,
  index: number | null,
  cited: Cited | null,
  lines: PageData['lines'],
): Child[] {
  const soFar = points.slice(0, (index ?? -1) + 1);
  const point = soFar.at(-1);
  const time = cited?.time ?? point?.time ?? null;
  const own = point?.time === time ? point : undefined;
  const places = uniqueBy([...(cited ? [cited] : []), ...(own ? placesIn(own) : [])], keyOf);
  return [
    element('h3', '', time ? `At ${shortTime(time)} UTC` : 'At this point'),
    cited && element('p', 'shown', badge(cited.role), ' ', element('strong', '', cited.shows)),
    ...(own ? happeningsOf(own, cited) : []),
    ...(point ? stateOf(point, own ? 'State afterwards' : `Nearest state on record, at ${clockOf(point.time)}`) : []),
    element('h4', '', 'Source'),
    ...places.map((place) => sourceOf(place, lines, lookUp(writes, keyOf(place)))),
    ...specDiffOf(soFar),
  ];
}
