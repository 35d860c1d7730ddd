import type { PageFinding } from '../data.js';
import { clockOf } from '../words.js';
import { badge, button, element, markCurrent, terms } from './dom.js';
import type { Cited } from './marks.js';

interface Findings {
  elements: HTMLElement[];
  open(finding: PageFinding): void;
  /** Marks a line of evidence as the one on show. */
  mark(cited: Cited | null): void;
}

/** Each finding unfolds into its evidence. The first one's explanation stands right above the chart, and is not told again. */
export function findingsOf(
  all: PageFinding[],
  onFinding: (finding: PageFinding) => void,
  onCited: (cited: Cited) => void,
): Findings {
  const rows = new Map<Cited, HTMLElement>();
  function rowOf(cited: Cited): HTMLElement {
    const { time, path, line, shows, role } = cited;
    const row = button(
      'cited',
      () => onCited(cited),
      element('time', 'faint', clockOf(time)),
      Object.assign(element('span', 'faint', `L${line}`), { title: `${path}:${line}` }),
      element('span', 'shows', shows),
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
