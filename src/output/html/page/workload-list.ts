// The list of workloads, to sort, filter and choose from.
import type { Section } from '../data.js';
import { healthBadge, verdictBadge, button, element, fill, markCurrent, named, row } from './dom.js';
import { type View, amendView, currentView, goTo } from './view.js';

const COLUMNS = [
  ['Health', 'health'],
  ['Workload', 'name'],
  ['Pods', 'pods'],
  ['Verdict', 'verdict'],
  ['Update', 'state'],
  ['Findings', 'counts'],
  ['What happened', 'headline'],
] as const;

/** The rows that show until all are asked for. */
const FIRST_ROWS = 15;

const { compare } = new Intl.Collator('en', { numeric: true });

interface WorkloadList {
  element: HTMLElement;
  show(current: Section, view: View): void;
}

export function workloadList(sections: readonly Section[], onChosen: () => void): WorkloadList {
  const isTold = COLUMNS.map(([, field]) => sections.some((section) => section[field]));
  const told = <T>(cells: readonly T[]): T[] => cells.filter((_, i) => isTold[i]);
  const columns = told(COLUMNS);
  const entries = sections.map((section) => {
    const { health, pods, verdict, name, state, counts, headline } = section;
    const tr = row(
      'td',
      told([
        healthBadge(section),
        element('button', 'link', name),
        pods,
        verdictBadge(section),
        state,
        counts,
        headline,
      ]),
    );
    tr.addEventListener('click', () => {
      goTo({ workload: name, finding: '', moment: '', zoom: '' });
      onChosen();
    });
    return { section, tr, text: [health, verdict, name, state, counts, headline].join(' ').toLowerCase() };
  });
  const rows = entries.map(({ tr }) => tr);
  const body = element('tbody', '');
  const count = element('output', 'faint');
  const filter = named('Filter the workloads', element('input', ''));
  Object.assign(filter, { type: 'search', placeholder: 'Filter: a name, down, fail, aborted…' });
  const more = button('control', () => change({ rows: 'all' }));

  /** `sort` is a field, with a minus before it for the reverse order. */
  function refresh({ filter: text = '', sort = '', rows: wanted }: View): void {
    const words = text.toLowerCase().split(/\s+/);
    const found = entries.filter((entry) => words.every((word) => entry.text.includes(word)));
    const [, field] = columns.find(([, name]) => name === sort.replace(/^-/, '')) ?? [];
    const sign = sort.startsWith('-') ? -1 : 1;
    if (field) found.sort((a, b) => sign * compare(a.section[field], b.section[field]));
    const shown = found.filter(({ tr }, i) => wanted === 'all' || i < FIRST_ROWS || tr.ariaCurrent === 'true');
    // Rows that are put in again lose the focus.
    if (shown.length !== body.rows.length || shown.some(({ tr }, i) => tr !== body.rows[i]))
      fill(body, ...shown.map(({ tr }) => tr));
    fill(count, `${shown.length} of ${entries.length}`);
    fill(more, `Show all ${found.length}`);
    more.hidden = shown.length === found.length;
    const direction = sign === 1 ? 'ascending' : 'descending';
    columns.forEach(([, name], i) => head.cells[i]?.setAttribute('aria-sort', name === field ? direction : 'none'));
  }
  function change(changes: View): void {
    amendView(changes);
    refresh(currentView());
  }
  const sortBy = (field: string) => () => change({ sort: currentView().sort === field ? `-${field}` : field });
  const head = row(
    'th',
    columns.map(([title, field]) => button('', sortBy(field), title)),
  );

  filter.addEventListener('input', () => change({ filter: filter.value }));
  const list = element('table', '', element('thead', '', head), body);
  return {
    element: element('nav', 'card workloads', element('div', 'bar', filter, count), list, more),
    show(current, view) {
      filter.value = view.filter ?? '';
      markCurrent(rows, sections.indexOf(current));
      refresh(view);
    },
  };
}
