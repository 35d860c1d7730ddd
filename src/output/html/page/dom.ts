// The only way in which the page makes elements. Strings become text nodes, so a log's markup stays text.
import { statusInWords } from '../../health.js';
import type { Labelled, Section } from '../data.js';

export type Child = Node | string | null;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  fill(made, ...children);
  return made;
}

export const fill = (parent: Element, ...children: Child[]): void =>
  parent.replaceChildren(...children.filter((child) => child !== null));

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element('button', className, ...children);
  made.addEventListener('click', onClick);
  return made;
}

/** For a control whose face is a symbol. */
export const named = <E extends HTMLElement>(name: string, control: E): E =>
  Object.assign(control, { title: name, ariaLabel: name });

export const badge = (tone: string, text = tone): HTMLElement => element('span', `badge ${tone}`, text);

export const healthBadge = ({ health }: Section): HTMLElement | null =>
  health ? badge(health, statusInWords(health)) : null;

/** A pass that is put in other words is not green. */
export const verdictBadge = ({ verdict, judged }: Section): HTMLElement =>
  badge(judged === verdict ? verdict : '', judged);

export const row = (cell: 'td' | 'th', cells: readonly Child[]): HTMLTableRowElement =>
  element('tr', '', ...cells.map((content) => element(cell, '', content)));

export const table = (head: readonly Child[], rows: readonly (readonly Child[])[]): HTMLTableElement =>
  element(
    'table',
    '',
    element('thead', '', row('th', head)),
    element('tbody', '', ...rows.map((cells) => row('td', cells))),
  );

export const terms = (pairs: readonly Labelled[]): HTMLElement =>
  element('dl', '', ...pairs.flatMap(([label, text]) => [element('dt', '', label), element('dd', '', text)]));

export const bullets = (items: readonly string[]): HTMLElement =>
  element('ul', '', ...items.map((item) => element('li', '', item)));

export const card = (title: string, ...children: Child[]): HTMLElement =>
  element('section', 'card', element('h3', '', title), ...children);

export function markCurrent(all: readonly Element[], current: number): void {
  for (const [i, each] of all.entries()) each.ariaCurrent = String(i === current);
}
