// One workload: joins its story, its chart, its findings and the chosen moment to the view.
import { keyEvidence } from '../../phrases.js';
import type { PageData, PageFinding, Point, Section, Span } from '../data.js';
import { padded } from './axis.js';
import { chartOf } from './chart.js';
import { card, element, fill, reveal } from './dom.js';
import { findingsOf } from './findings.js';
import { type Cited, causesOf } from './marks.js';
import { detailsOf } from './point-details.js';
import { backgroundOf, storyOf } from './story.js';
import { trafficOf } from './traffic.js';
import { type View, amendSoon, goTo } from './view.js';

export interface SectionView {
  section: Section;
  show(view: View): void;
  draw(): void;
}

function spanIn(zoom = ''): Span | undefined {
  const [from = NaN, to = NaN] = zoom.split('_').map(Number);
  return Number.isFinite(from + to) && from < to ? [from, to] : undefined;
}

/** One that is still open reaches the chart's edge, even if a simulation goes on. */
function around({ span, ongoing }: PageFinding): Span | undefined {
  if (!span) return undefined;
  return [padded(span, 1.5)[0], padded(span, ongoing ? 0.02 : 1.5)[1]];
}

/** The last moment in which something happened. Without a chart, a quiet one among several would explain nothing. */
function latestOf(points: readonly Point[], hasChart: boolean): number | null {
  const eventful = points.findLastIndex(({ events, decisions }) => events.length + decisions.length > 0);
  if (eventful >= 0) return eventful;
  return hasChart || points.length === 1 ? points.length - 1 : null;
}

export function showSection(host: HTMLElement, section: Section, lines: PageData['lines']): SectionView {
  const { name, points } = section;
  const evidence = section.findings.flatMap((finding) => finding.evidence);
  const story = element('div', 'story');
  const details = Object.assign(element('section', 'card details'), { ariaLive: 'polite', tabIndex: 0 });
  const chart = chartOf(section, { onPick: pick, onStep: choose, onLook });
  const traffic = trafficOf(section, pick);
  const findings = findingsOf(section.findings, open, (cited) => pick(cited.point, cited));
  const causes = causesOf(section);
  const causeAt = (point: number | null): Cited | null => causes.find((each) => each.point === point)?.cited ?? null;
  let chosen = 0;

  function showMoment(point: number | null, cited: Cited | null): void {
    fill(details, ...(point === null && !cited ? [] : detailsOf(section, point, cited, lines)));
    details.scrollTop = 0;
    findings.mark(cited);
    if (point === null) return;
    chosen = point;
    chart?.mark(point);
    if (chart) traffic?.show(chart.view(), point);
  }
  /** In the view, `moment` is a point's index, or `e` and an index among the evidence. */
  function choose(point: number | null, cited = causeAt(point)): void {
    showMoment(point, cited);
    amendSoon({ moment: cited ? `e${evidence.indexOf(cited)}` : String(point) });
  }
  function pick(point: number | null, cited?: Cited): void {
    choose(point, cited);
    // Beside the chart it stays in view by itself.
    if (getComputedStyle(details).position !== 'sticky') reveal(details);
  }
  function onLook(view: Span): void {
    traffic?.show(view, chosen);
    amendSoon({ zoom: view.map((t) => Number(t.toFixed(6))).join('_') });
  }
  function open({ id }: PageFinding): void {
    goTo({ workload: name, finding: id, moment: '', zoom: '' });
    if (chart && getComputedStyle(details).position === 'sticky') reveal(chart.element, innerHeight - 120);
  }

  function show({ finding: id, moment = '', zoom }: View): void {
    const finding = section.findings.find((each) => each.id === id) ?? section.findings[0];
    fill(story, ...storyOf(section, finding));
    if (finding) findings.open(finding);
    const point = /^\d+$/.test(moment) && points[Number(moment)] ? Number(moment) : null;
    const named = /^e\d+$/.test(moment) ? evidence[Number(moment.slice(1))] : undefined;
    const cited = point === null ? (named ?? (finding && keyEvidence(finding))) : undefined;
    const span = spanIn(zoom);
    chart?.look(span ?? (finding && around(finding)));
    showMoment(cited ? cited.point : (point ?? latestOf(points, chart !== null)), cited ?? null);
    if (!span) return;
    // The reader may have panned away from the chosen moment.
    chart?.look(span);
    traffic?.show(span, chosen);
  }

  const rest = element(
    'div',
    '',
    findings.elements.length ? card('Findings', ...findings.elements) : null,
    traffic?.element ?? null,
    ...backgroundOf(section),
  );
  fill(host, element('div', 'incident', element('div', '', story, chart?.element ?? null), details, rest));
  return { section, show, draw: () => chart?.draw() };
}
