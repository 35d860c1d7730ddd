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

/** For a table too wide for a phone, where each row becomes a list that names its columns. A column that tells nothing is left out. */
export function foldingTable(head: readonly string[], rows: readonly (readonly string[])[]): HTMLTableElement {
  const filled = <T>(cells: readonly T[]): T[] =>
    cells.filter((_, i) => rows.some((each) => each[i] && each[i] !== 'unknown'));
  const made = table(filled(head), rows.map(filled));
  made.className = 'folding';
  for (const cell of made.querySelectorAll('td')) cell.dataset.column = filled(head)[cell.cellIndex];
  return made;
}

export const terms = (pairs: readonly Labelled[]): HTMLElement =>
  element('dl', '', ...pairs.flatMap(([label, text]) => [element('dt', '', label), element('dd', '', text)]));

export const bullets = (items: readonly string[]): HTMLElement =>
  element('ul', '', ...items.map((item) => element('li', '', item)));

export const card = (title: string, ...children: Child[]): HTMLElement =>
  element('section', 'card', element('h3', '', title), ...children);

/** Scrolls to the top of `target`, unless its first lines are on the screen. */
export function reveal(target: HTMLElement, pixels = 160): void {
  const { top } = target.getBoundingClientRect();
  if (top < 0 || top + pixels > innerHeight) target.scrollIntoView();
}

export function markCurrent(all: readonly Element[], current: number): void {
  for (const [i, each] of all.entries()) each.ariaCurrent = String(i === current);
}
