import type { PageFinding } from '../data.js';
import { badge, button, element, markCurrent, terms } from './dom.js';

export type ChosenEvidence = PageFinding['evidence'][number];

export interface Findings {
  elements: HTMLElement[];
  open(finding: PageFinding): void;
  /** Marks a line of evidence as the one on show. */
  mark(cited: ChosenEvidence | null): void;
}

/** Each finding unfolds into its evidence. The first one's explanation heads the section, and is not told again. */
export function findingsOf(
  all: PageFinding[],
  onFinding: (finding: PageFinding) => void,
  onCited: (cited: ChosenEvidence) => void,
): Findings {
  const rows = new Map<ChosenEvidence, HTMLElement>();
  function rowOf(cited: ChosenEvidence): HTMLElement {
    const { time, line, shows, role } = cited;
    const row = button(
      'cited',
      () => onCited(cited),
      element('time', 'faint', time?.slice(11, -1).slice(0, 12) ?? ''),
      element('span', 'faint', `L${line}`),
      element('span', '', shows),
      element('span', `role ${role}`, role),
    );
    rows.set(cited, row);
    return row;
  }
  const heads = all.map((finding) => {
    const tone = badge(finding.ignored === null ? finding.severity : 'ignored');
    return button('head', () => onFinding(finding), tone, element('span', '', finding.message));
  });
  const bodies = all.map(({ evidence, explanation, rule, id }, i) =>
    element(
      'div',
      'body',
      ...evidence.map(rowOf),
      i ? terms(explanation) : null,
      element('p', 'faint', `${rule} · ${id}`),
    ),
  );
  return {
    elements: heads.map((head, i) => element('article', 'finding', head, bodies[i] ?? null)),
    open(finding) {
      for (const [i, head] of heads.entries()) head.ariaExpanded = String(all[i] === finding);
    },
    mark: (cited) => markCurrent([...rows.values()], cited ? [...rows.keys()].indexOf(cited) : -1),
  };
}
