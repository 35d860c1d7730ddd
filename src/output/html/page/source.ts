// A record as the reader sees it: what it changed first, and then its text.
import { lookUp } from '../../../core/collections.js';
import type { SpecChange } from '../../../core/events.js';
import { plural } from '../../../core/words.js';
import { type ApiWrite, type PageData, type Place, keyOf } from '../data.js';
import { type Child, element } from './dom.js';

/** A long path breaks after its dots. */
const pathOf = (field: string): Child[] => field.split(/(?<=\.)/).flatMap((part) => [part, element('wbr', '')]);

export const diffOf = (changes: readonly SpecChange[]): HTMLElement =>
  element(
    'div',
    'diff',
    ...changes.flatMap(({ field, from, to }) => [
      from === null ? null : element('del', '', '− ', ...pathOf(`${field}: `), from),
      to === null ? null : element('ins', '', '+ ', ...pathOf(`${field}: `), to),
    ]),
  );

/** By tokens, since a long record is cut and no longer parses. */
function indented(json: string): string {
  let depth = 0;
  function newLine(by: number): string {
    depth += by;
    return `\n${'  '.repeat(Math.max(0, depth))}`;
  }
  return json.replace(/"(?:[^"\\]|\\.)*(?:"|$)|\{\}|\[\]|[{}[\],:]/g, (token) => {
    if (token === '{' || token === '[') return token + newLine(1);
    if (token === '}' || token === ']') return newLine(-1) + token;
    if (token === ',') return token + newLine(0);
    return token === ':' ? ': ' : token;
  });
}

export function sourceOf(place: Place, lines: PageData['lines'], write: ApiWrite | undefined): HTMLElement {
  const text = lookUp(lines, keyOf(place)) ?? 'The text of this record is not available.';
  const caption = element('figcaption', 'faint', `${place.path}:${place.line}`);
  const whole = element('pre', '', text.startsWith('{') ? indented(text) : text);
  if (!write) return element('figure', '', caption, whole);
  const { title, user, manager, message, since, changes, more } = write;
  const folded = element('details', '', element('summary', '', 'The record’s JSON'), whole);
  folded.open = !changes.length && !message;
  return element(
    'figure',
    '',
    caption,
    element('p', '', element('strong', '', title), user && `, by ${user}`, manager && `, by field manager ${manager}`),
    message && element('p', '', message),
    since !== null && changes.length ? element('p', 'faint', `Changed since line ${since}:`) : null,
    changes.length ? diffOf(changes) : null,
    more ? element('p', 'faint', `And ${plural(more, 'more field')}.`) : null,
    folded,
  );
}
