// Who wrote what, in order, beside what each Service was left with. It tells apart writes that share a second.
import { lookUp, uniqueBy } from '../../../core/collections.js';
import { type ApiWrite, type Place, type Section, type Span, keyOf } from '../data.js';
import { clockOf } from '../words.js';
import { button, card, element, fill, markCurrent, row } from './dom.js';
import { type Cited, causesOf, serviceInWords, servicesOf } from './marks.js';

const MOST_ROWS = 16;

interface Entry {
  point: number;
  t: number;
  who: string;
  what: string;
  cited?: Cited;
}

/** A service account goes by its own name. */
const shortName = (user: string): string => user.replace(/^system:serviceaccount:[^:]*:/, '');

/** The actor has a column of its own. */
const withoutActor = (text: string, actor: string | null): string =>
  actor && text.startsWith(`${actor} `) ? text.slice(actor.length + 1) : text;

function entriesOf(section: Section): Entry[] {
  const { points, writes } = section;
  const causes = causesOf(section);
  return points.flatMap(({ t, events, decisions, services }, point) => {
    const own = causes.filter((cause) => cause.point === point);
    const writeAt = (place: Place): ApiWrite | undefined => lookUp(writes, keyOf(place));
    const entry = (place: Place, what: string, who: string | null | undefined): Entry & { key: string } => {
      const cited = own.find((cause) => keyOf(cause.cited) === keyOf(place))?.cited;
      return { key: keyOf(place), point, t, who: shortName(who ?? ''), what, cited };
    };
    const made = [
      // An action may be known only from the controller's answer to it, so its record does not tell who took it.
      ...events
        .filter(({ lane }) => lane === 'action')
        .map(({ place, text, actor }) => entry(place, withoutActor(text, actor), actor)),
      ...decisions
        .filter(({ kind }) => kind === 'traffic' || kind === 'resize')
        .map(({ place, text }) => entry(place, text, writeAt(place)?.user ?? 'the controller')),
      ...own.map(({ cited }) => entry(cited, cited.shows, writeAt(cited)?.user ?? writeAt(cited)?.manager)),
    ];
    if (made.length) return uniqueBy(made, ({ key }) => key);
    const before = points[point - 1]?.services ?? [];
    const turned = services.find(({ name, short, available, needed }) => {
      const was = before.find((each) => each.name === name);
      return was && (was.short !== short || ((was.available ?? Infinity) < was.needed && (available ?? 0) >= needed));
    });
    return turned ? { point, t, who: '', what: `${turned.name} ${turned.short ? 'loses' : 'gains'} pods` } : [];
  });
}

interface Traffic {
  element: HTMLElement;
  /** Lists the writes in view that are nearest to the chosen point. */
  show(view: Span, chosen: number): void;
}

/** Null if no Service's pods are on record. */
export function trafficOf(section: Section, choose: (point: number, cited?: Cited) => void): Traffic | null {
  const names = servicesOf(section.points);
  const entries = names.length ? entriesOf(section) : [];
  if (!entries.length) return null;
  function rowOf({ point, who, what, cited }: Entry): HTMLElement {
    const { time = null, services = [] } = section.points[point] ?? {};
    const cells = names.map((name) => {
      const service = services.find((each) => each.name === name);
      const text = service && serviceInWords(service);
      return text ? element('span', service.short ? 'short' : '', element('span', 'narrow', `${name} `), text) : null;
    });
    const action = button(cited ? 'cause' : '', () => choose(point, cited), what);
    return row('td', [element('time', 'faint', clockOf(time)), who, action, ...cells]);
  }
  const head = element('thead', '', row('th', ['Time', 'Who', 'Did what', ...names.map((name) => `${name} Service`)]));
  const body = element('tbody', '');
  const rest = element('p', 'faint');
  let listed: Entry[] = [];
  return {
    element: card('Services, write by write', element('table', 'traffic', head, body), rest),
    show([from, to], chosen) {
      const inView = entries.filter(({ t }) => t >= from && t <= to);
      const isListed = listed.some(({ point }) => point === chosen) && listed.every((each) => inView.includes(each));
      // The rows stay where they are while the reader goes through them.
      if (!isListed || listed.length < Math.min(MOST_ROWS, inView.length)) {
        const centre = inView.findLastIndex(({ point }) => point <= chosen);
        const start = Math.max(0, Math.min(centre - MOST_ROWS / 2, inView.length - MOST_ROWS));
        listed = inView.slice(start, start + MOST_ROWS);
        fill(body, ...listed.map(rowOf));
      }
      markCurrent(
        [...body.rows],
        listed.findIndex(({ point }) => point === chosen),
      );
      const others = entries.length - listed.length;
      fill(rest, others ? `${others} more lie before or after these. Move along the chart to see them.` : null);
    },
  };
}
