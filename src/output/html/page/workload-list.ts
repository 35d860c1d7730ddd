// The list of workloads, to sort, filter and choose from.
import type { Section } from '../data.js';
import { healthBadge, verdictBadge, button, element, fill, markCurrent, named, row } from './dom.js';
import { type View, amendView, goTo } from './view.js';

const COLUMNS = [
  ['Health', 'health'],
  ['Workload', 'name'],
  ['Pods', 'pods'],
  ['Verdict', 'verdict'],
  ['Update', 'state'],
  ['Findings', 'counts'],
  ['What happened', 'headline'],
] as const;

type Field = (typeof COLUMNS)[number][1];

const { compare } = new Intl.Collator('en', { numeric: true });

export interface WorkloadList {
  element: HTMLElement;
  show(current: Section, view: View): void;
}

export function workloadList(sections: readonly Section[]): WorkloadList {
  const entries = sections.map((section) => {
    const { health, pods, verdict, name, state, counts, headline } = section;
    const tr = row('td', [
      healthBadge(section),
      element('button', 'link', name),
      pods,
      verdictBadge(section),
      state,
      counts,
      headline,
    ]);
    tr.addEventListener('click', () => goTo({ workload: name, finding: '' }));
    return { section, tr, text: [health, verdict, name, state, counts, headline].join(' ').toLowerCase() };
  });
  const rows = entries.map(({ tr }) => tr);
  const body = element('tbody', '');
  const count = element('output', 'faint');
  const filter = named('Filter the workloads', element('input', ''));
  Object.assign(filter, { type: 'search', placeholder: 'Filter: a name, down, fail, aborted…' });
  let order: { field: Field; sign: number } | null = null;

  function refresh(): void {
    const words = filter.value.toLowerCase().split(/\s+/);
    const shown = entries.filter(({ text }) => words.every((word) => text.includes(word)));
    shown.sort((a, b) => (order ? order.sign * compare(a.section[order.field], b.section[order.field]) : 0));
    fill(body, ...shown.map(({ tr }) => tr));
    fill(count, `${shown.length} of ${entries.length}`);
    COLUMNS.forEach(([, field], i) => {
      const direction = order?.sign === 1 ? 'ascending' : 'descending';
      head.cells[i]?.setAttribute('aria-sort', order?.field === field ? direction : 'none');
    });
  }
  const sortBy = (field: Field) => () => {
    order = { field, sign: order?.field === field ? -order.sign : 1 };
    refresh();
  };
  const head = row(
    'th',
    COLUMNS.map(([title, field]) => button('', sortBy(field), title)),
  );

  filter.addEventListener('input', () => {
    amendView({ filter: filter.value });
    refresh();
  });
  const list = element('div', 'scroll', element('table', '', element('thead', '', head), body));
  return {
    element: element('nav', 'card workloads', element('div', 'bar', filter, count), list),
    show(current, view) {
      filter.value = view.filter ?? '';
      markCurrent(rows, sections.indexOf(current));
      refresh();
    },
  };
}
