// A section's words: what stands above the chart, and the cards at its end.
import type { PageFinding, Section } from '../data.js';
import { UPDATE_COLUMNS, comparisonOf, simulationInWords } from '../words.js';
import { type Child, bullets, card, element, foldingTable, healthBadge, table, terms, verdictBadge } from './dom.js';

/** The workload's health and verdict, and then the finding that is open. */
export function storyOf(section: Section, finding: PageFinding | undefined): Child[] {
  const { name, pods, diagnosis, state, day, headline } = section;
  const title = finding?.message ?? headline;
  const [first = '', ...rest] = title.split(/(?<=\.) (?=[A-Z\d])/);
  const why = diagnosis.filter(([, text]) => !title.includes(text));
  const news = finding?.explanation.filter(([, text]) => !diagnosis.some(([, told]) => told === text));
  return [
    element('p', 'subject', healthBadge(section), element('strong', '', name), pods),
    why.length ? terms(why) : null,
    element('p', 'verdict', verdictBadge(section), state, day && element('span', 'faint', `${day} UTC`)),
    element('h2', '', first),
    rest.length ? element('p', '', rest.join(' ')) : null,
    news?.length ? terms(news) : null,
  ];
}

function simulationOf({ whatIf }: Section): HTMLElement | null {
  if (!whatIf) return null;
  const [head = [], ...rows] = comparisonOf(whatIf);
  return card('What if', element('p', '', simulationInWords(whatIf)), table(head, rows), bullets(whatIf.assumptions));
}

export function backgroundOf(section: Section): Child[] {
  const { updates, basis, unknowns } = section;
  return [
    updates.length ? card('Updates', element('div', 'updates', foldingTable(UPDATE_COLUMNS, updates))) : null,
    element(
      'div',
      'columns',
      simulationOf(section),
      basis.length + unknowns.length
        ? card('What this rests on', terms(basis), unknowns.length ? bullets(unknowns) : null)
        : null,
    ),
  ];
}
