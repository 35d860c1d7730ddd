// One workload: its story, its chart, and the moment that the reader has chosen.
import { UPDATE_COLUMNS, comparisonOf } from '../words.js';
import type { Chapter, PageData, Shown } from '../data.js';
import { padded } from './axis.js';
import { chartOf } from './chart.js';
import { badge, bullets, card, element, fill, table, terms } from './dom.js';
import { type Cited, findingsOf } from './findings.js';
import { momentOf } from './moment.js';

function simulationOf({ whatIf }: Chapter): HTMLElement | null {
  if (!whatIf) return null;
  const [head = [], ...rows] = comparisonOf(whatIf);
  return card(`What if: a simulation ${whatIf.changes.join(', ')}`, table(head, rows), bullets(whatIf.assumptions));
}

/** Fills `host`, and returns what draws the chart again. */
export function showChapter(host: HTMLElement, chapter: Chapter, lines: PageData['lines']): () => void {
  const { name, verdict, state, day, headline, scenes, updates, basis, unknowns } = chapter;
  const [worst] = chapter.findings;
  const moment = Object.assign(element('section', 'card moment'), { ariaLive: 'polite' });
  const chart = scenes.length ? chartOf(chapter, choose) : null;
  const findings = findingsOf(chapter.findings, chooseFinding, (cited) => choose(cited.scene, cited));

  function choose(scene: number | null, cited: Cited | null = null): void {
    fill(moment, ...momentOf(scenes.slice(0, (scene ?? -1) + 1), cited, lines));
    findings.mark(cited);
    if (scene !== null) chart?.mark(scene);
  }
  function chooseFinding(finding: Shown): void {
    const { span, evidence } = finding;
    findings.open(finding);
    if (span) chart?.look(padded(span, 1.5));
    const cited = evidence.find(({ role }) => role === 'cause') ?? evidence[0];
    if (cited) choose(cited.scene, cited);
  }

  fill(
    host,
    element(
      'p',
      'subject',
      badge(verdict),
      element('strong', '', name),
      state,
      day && element('span', 'faint', `${day} UTC`),
    ),
    element('h2', '', headline),
    worst ? terms(worst.story) : null,
    chart?.element ?? null,
    element('div', 'columns', card('Findings', ...(worst ? findings.elements : ['None.'])), moment),
    updates.length ? card('Updates', table(UPDATE_COLUMNS, updates)) : null,
    element(
      'div',
      'columns',
      simulationOf(chapter),
      basis.length + unknowns.length
        ? card('What this rests on', terms(basis), unknowns.length ? bullets(unknowns) : null)
        : null,
    ),
  );
  if (scenes.length) choose(scenes.length - 1);
  if (worst) chooseFinding(worst);
  return () => chart?.draw();
}
