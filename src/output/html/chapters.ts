// One workload's chapter, from its report and its scenes.
import type { Evidence, Finding, Report, Time, Update, Workload } from '../../domain/report.js';
import type { WhatIf } from '../../domain/simulation.js';
import { parseTime } from '../../domain/time.js';
import { verdictOf } from '../../domain/verdict.js';
import { countsInWords, updateInWords } from '../phrases.js';
import { type Chapter, type Scene, type Shown, keyOf, placesIn } from './data.js';
import { offsetFrom } from './scenes.js';
import { accountOf, basisOf, unknownsOf, updateRow } from './words.js';

/** Older ones are listed only if they have a finding. */
export const LATEST_UPDATES = 20;

type Stage = Pick<Chapter, 'origin' | 'scenes'>;

function offsetOf(time: Time | null, origin: number | null): number | null {
  const at = parseTime(time);
  return at === null || origin === null ? null : offsetFrom(origin, at);
}

/** The scene that holds the line, or else the one in force at its time. */
function sceneOf(cited: Evidence, { origin, scenes }: Stage): number | null {
  const holds = (scene: Scene): boolean => placesIn(scene).some((place) => keyOf(place) === keyOf(cited));
  const t = offsetOf(cited.time, origin) ?? -Infinity;
  const found = [scenes.findIndex(holds), scenes.findLastIndex((scene) => scene.t <= t)];
  return found.find((index) => index >= 0) ?? null;
}

function shown(finding: Finding, update: Update | undefined, stage: Stage): Shown {
  const { id, rule, severity, message, ignored, ongoing } = finding;
  const evidence = finding.evidence.map((cited) => ({ ...cited, scene: sceneOf(cited, stage) }));
  const timeOf = (scene: number | null | undefined): number | undefined => stage.scenes[scene ?? -1]?.t;
  const from = offsetOf(finding.from, stage.origin) ?? timeOf(evidence[0]?.scene);
  const to = offsetOf(finding.to, stage.origin) ?? timeOf(ongoing ? stage.scenes.length - 1 : evidence.at(-1)?.scene);
  const span: Shown['span'] = from === undefined ? null : [from, Math.max(from, to ?? from)];
  return {
    id,
    rule,
    severity,
    message,
    from: finding.from,
    to: finding.to,
    ignored,
    span,
    story: accountOf(finding, update),
    evidence,
  };
}

/** `findings` are those that the page has room for, worst first. */
export function chapterOf(workload: Workload, findings: Finding[], stage: Stage, whatIf?: WhatIf): Chapter {
  const { id, verdict, updates } = workload;
  const [worst] = findings;
  const latest = updates.at(-1);
  const focus = updates[worst?.update ?? -1] ?? latest;
  const listed = updates.filter(
    (_, i) => i >= updates.length - LATEST_UPDATES || findings.some(({ update }) => update === i),
  );
  const quiet = verdict === 'unknown' ? 'Too little is recorded to judge it.' : (latest?.reason ?? 'Nothing broke.');
  return {
    name: id,
    verdict,
    state: focus ? updateInWords(focus) : '',
    headline: worst?.message ?? quiet,
    counts: countsInWords(workload.findings),
    day: (worst?.from ?? workload.to)?.slice(0, 10) ?? null,
    findings: findings.map((finding) => shown(finding, updates[finding.update ?? -1], stage)),
    updates: listed.map(updateRow),
    basis: basisOf(workload, focus),
    unknowns: unknownsOf(workload, focus),
    ...stage,
    whatIf: whatIf ? { ...whatIf, t: offsetOf(whatIf.from, stage.origin) ?? 0 } : null,
  };
}

/** For the findings about no one workload. */
export function generalChapter(findings: Finding[], report: Report): Chapter {
  const stage = { origin: null, scenes: [] };
  // Under a stricter policy, a warning here may be what fails the report.
  const decisive = report.verdict === 'fail' && report.workloads.every(({ verdict }) => verdict !== 'fail');
  return {
    name: 'The controller and its records',
    verdict: decisive ? 'fail' : verdictOf(findings, true),
    state: '',
    headline: findings[0]?.message ?? '',
    counts: countsInWords(findings),
    day: findings[0]?.from?.slice(0, 10) ?? null,
    findings: findings.map((finding) => shown(finding, undefined, stage)),
    updates: [],
    basis: [],
    unknowns: [],
    ...stage,
    whatIf: null,
  };
}
