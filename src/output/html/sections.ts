// One workload's section, from its report and its points.
import type { Evidence, Finding, Report, Time, Workload } from '../../core/report.js';
import type { WhatIf } from '../../core/simulation.js';
import { parseTime } from '../../core/time.js';
import { verdictOf } from '../../core/verdict.js';
import { availableInWords, diagnosisOf, isUnhealthy, passInWords, reasonBeside } from '../health.js';
import { countsInWords, stated, updateInWords } from '../phrases.js';
import { type Labelled, type PageFinding, type Point, type Section, keyOf, placesIn } from './data.js';
import { offsetFrom } from './points.js';
import { accountOf, basisOf, simulationInWords, unknownsOf, updateRow } from './words.js';

/** Older ones are listed only if they have a finding. */
export const LATEST_UPDATES = 20;

type TimeAxis = Pick<Section, 'origin' | 'points'>;
type Stage = TimeAxis & Pick<Section, 'whatIf'>;

function offsetOf(time: Time | null, origin: number | null): number | null {
  const at = parseTime(time);
  return at === null || origin === null ? null : offsetFrom(origin, at);
}

/** The point of the line's own time that holds it, or else the nearest to that. */
function pointOf(cited: Evidence, { origin, points }: TimeAxis): number | null {
  const holds = (point: Point): boolean => placesIn(point).some((place) => keyOf(place) === keyOf(cited));
  const t = offsetOf(cited.time, origin) ?? -Infinity;
  const found = [
    points.findIndex((point) => point.time === cited.time && holds(point)),
    points.findIndex((point) => point.time !== null && point.time === cited.time),
    points.findIndex(holds),
    points.findLastIndex((point) => point.t <= t),
  ];
  return found.find((index) => index >= 0) ?? null;
}

/** A finding tells of the simulation that is drawn over it, which may be another than `check` ran. */
function explanationUnder(drawn: Section['whatIf'], from: number | undefined, own: Labelled[]): Labelled[] {
  if (!drawn || from === undefined || from < drawn.t || from > drawn.t + drawn.observed.seconds) return own;
  return own.map(([label, text]) => [label, label === 'What if' ? simulationInWords(drawn) : text]);
}

function shown(finding: Finding, workload: Workload | null, stage: Stage): PageFinding {
  const { id, rule, severity, message, ignored, ongoing, facts } = finding;
  const evidence = finding.evidence.map((cited) => ({ ...cited, point: pointOf(cited, stage) }));
  const timeOf = (point: number | null | undefined): number | undefined => stage.points[point ?? -1]?.t;
  const from = offsetOf(finding.from, stage.origin) ?? timeOf(evidence[0]?.point);
  // The record may go on after the workload's last point.
  const lasted = stage.origin !== null && typeof facts.seconds === 'number' ? facts.seconds : 0;
  const to = ongoing
    ? Math.max((from ?? 0) + lasted, stage.points.at(-1)?.t ?? 0)
    : (offsetOf(finding.to, stage.origin) ?? timeOf(evidence.at(-1)?.point));
  const span: PageFinding['span'] = from === undefined ? null : [from, Math.max(from, to ?? from)];
  return {
    id,
    rule,
    severity,
    message,
    from: finding.from,
    to: finding.to,
    ignored,
    ongoing,
    span,
    explanation: explanationUnder(stage.whatIf, from, accountOf(finding, workload)),
    evidence,
  };
}

/** `findings` are those that the page has room for, worst first. */
export function sectionOf(workload: Workload, findings: Finding[], axis: TimeAxis, whatIf?: WhatIf): Section {
  const stage = { ...axis, whatIf: whatIf ? { ...whatIf, t: offsetOf(whatIf.from, axis.origin) ?? 0 } : null };
  const { id, health, verdict, updates } = workload;
  const [worst] = findings;
  const latest = updates.at(-1);
  const focus = updates[worst?.update ?? -1] ?? latest;
  const listed = updates.filter(
    (_, i) => i >= updates.length - LATEST_UPDATES || findings.some(({ update }) => update === i),
  );
  const failed = updates.findLast(({ outcome }) => outcome === 'aborted' || outcome === 'failed');
  const quiet =
    verdict === 'unknown'
      ? 'Too little is recorded to judge it.'
      : (reasonBeside(health, latest) ?? 'No invariant broke.');
  return {
    name: id,
    health: health.status,
    pods: availableInWords(health),
    diagnosis: diagnosisOf(workload),
    verdict,
    judged: verdict === 'pass' && isUnhealthy(workload) ? passInWords(workload.findings) : verdict,
    state: focus ? updateInWords(focus, updates) : '',
    headline: worst?.message ?? quiet,
    counts: countsInWords(workload.findings),
    day: (worst?.from ?? workload.to)?.slice(0, 10) ?? null,
    findings: findings.map((finding) => shown(finding, workload, stage)),
    failure: failed ? stated({ Trigger: failed.trigger, Outcome: reasonBeside(health, failed) }) : [],
    updates: listed.map((update) => updateRow(update, updates[updates.indexOf(update) + 1])),
    basis: basisOf(workload, focus),
    unknowns: unknownsOf(workload, focus),
    ...stage,
    writes: {},
  };
}

/** For the findings about no one workload. */
export function generalSection(findings: Finding[], report: Report): Section {
  const stage = { origin: null, points: [], whatIf: null };
  // Under a stricter policy, a warning here may be what fails the report.
  const decisive = report.verdict === 'fail' && report.workloads.every(({ verdict }) => verdict !== 'fail');
  const verdict = decisive ? 'fail' : verdictOf(findings, true);
  return {
    name: 'The controller and its records',
    health: '',
    pods: '',
    diagnosis: [],
    verdict,
    judged: verdict,
    state: '',
    headline: findings[0]?.message ?? '',
    counts: countsInWords(findings),
    day: findings[0]?.from?.slice(0, 10) ?? null,
    findings: findings.map((finding) => shown(finding, null, stage)),
    failure: [],
    updates: [],
    basis: [],
    unknowns: [],
    ...stage,
    writes: {},
  };
}
