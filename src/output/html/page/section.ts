// One workload: its explanation, its chart, and the moment that the reader has chosen.
import type { PageData, PageFinding, Section } from '../data.js';
import { UPDATE_COLUMNS, comparisonOf } from '../words.js';
import { padded } from './axis.js';
import { chartOf } from './chart.js';
import { healthBadge, verdictBadge, bullets, card, element, fill, table, terms } from './dom.js';
import { type ChosenEvidence, findingsOf } from './findings.js';
import { detailsOf } from './point-details.js';
import { type View, goTo } from './view.js';

function simulationOf({ whatIf }: Section): HTMLElement | null {
  if (!whatIf) return null;
  const [head = [], ...rows] = comparisonOf(whatIf);
  return card(`What if: a simulation ${whatIf.changes.join(', ')}`, table(head, rows), bullets(whatIf.assumptions));
}

export interface SectionView {
  section: Section;
  show(view: View): void;
  draw(): void;
}

export function showSection(host: HTMLElement, section: Section, lines: PageData['lines']): SectionView {
  const { name, pods, diagnosis, state, day, headline, points, updates, basis, unknowns } = section;
  const [worst] = section.findings;
  const details = Object.assign(element('section', 'card details'), { ariaLive: 'polite' });
  const chart = points.length ? chartOf(section, choose) : null;
  const findings = findingsOf(
    section.findings,
    ({ id }) => goTo({ workload: name, finding: id }),
    (cited) => choose(cited.point, cited),
  );

  function choose(point: number | null, cited: ChosenEvidence | null = null): void {
    fill(details, ...detailsOf(points.slice(0, (point ?? -1) + 1), cited, lines));
    findings.mark(cited);
    if (point !== null) chart?.mark(point);
  }
  function chooseFinding(finding: PageFinding): void {
    const { span, evidence } = finding;
    findings.open(finding);
    if (span) chart?.look(padded(span, 1.5));
    const cited = evidence.find(({ role }) => role === 'cause') ?? evidence[0];
    if (cited) choose(cited.point, cited);
  }

  fill(
    host,
    element('p', 'subject', healthBadge(section), element('strong', '', name), pods),
    diagnosis.length ? terms(diagnosis) : null,
    element('p', 'verdict', verdictBadge(section), state, day && element('span', 'faint', `${day} UTC`)),
    element('h2', '', headline),
    worst ? terms(worst.explanation.filter(([, text]) => !diagnosis.some(([, told]) => told === text))) : null,
    chart?.element ?? null,
    element('div', 'columns', card('Findings', ...(worst ? findings.elements : ['None.'])), details),
    updates.length ? card('Updates', table(UPDATE_COLUMNS, updates)) : null,
    element(
      'div',
      'columns',
      simulationOf(section),
      basis.length + unknowns.length
        ? card('What this rests on', terms(basis), unknowns.length ? bullets(unknowns) : null)
        : null,
    ),
  );
  function show(view: View): void {
    const finding = section.findings.find(({ id }) => id === view.finding) ?? worst;
    if (points.length) choose(points.length - 1);
    if (finding) chooseFinding(finding);
  }
  return { section, show, draw: () => chart?.draw() };
}
