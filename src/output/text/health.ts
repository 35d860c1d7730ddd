// The top of the screen: which services are up, and why the others are not.
import type { HealthStatus, Report, Workload } from '../../core/report.js';
import {
  availableInWords,
  byHealth,
  diagnosisOf,
  hasNoPod,
  healthCounts,
  isUnhealthy,
  statusInWords,
} from '../health.js';
import { nameOf } from '../phrases.js';
import { FEW, type Paint, type Tone, WIDTH, blocks, clip, headline, labelled } from './layout.js';
import { isGlimpse, seenInLines } from './seen.js';

const TONES: Record<HealthStatus, Tone> = {
  down: 'fail',
  degraded: 'unknown',
  suspended: 'note',
  progressing: 'note',
  unknown: 'strong',
  healthy: 'pass',
};

function healthLine(workload: Workload, remark: string, paint: Paint): string[] {
  const { health, to } = workload;
  const state = [availableInWords(health), remark].filter(Boolean).join('; ');
  const word = statusInWords(health.status).toUpperCase();
  return headline({ word, tone: TONES[health.status], name: nameOf(workload), state, time: to }, paint);
}

const diagnosisLines = (workload: Workload, paint: Paint): string[] =>
  diagnosisOf(workload).flatMap(([label, text]) => labelled(label, [text], paint));

export const healthOfOne = (workload: Workload, paint: Paint): string[] => [
  ...healthLine(workload, '', paint),
  ...diagnosisLines(workload, paint),
];

const REMARKS = { pass: '', fail: 'FAIL', unknown: 'not judged' };

/** These are told however many there are. */
const isUrgent = (workload: Workload): boolean => hasNoPod(workload) || workload.health.blocker !== null;

/**
 * The unhealthy with their reasons, and then a few of the others. Those give way to a finding that is told in full:
 * `focus` is its workload, or null if it has none.
 */
export function healthOfMany(
  { workloads, inputs }: Report,
  all: boolean,
  focus: Workload | null | undefined,
  paint: Paint,
): string[] {
  const hasNews = ({ verdict, health, updates, latest }: Workload): boolean =>
    verdict !== 'unknown' || health.status !== 'unknown' || (isGlimpse(inputs) && updates.length + latest.length > 0);
  const listed = workloads
    .filter(
      (each) =>
        isUrgent(each) || isUnhealthy(each) || each === focus || (hasNews(each) && (all || focus === undefined)),
    )
    .sort((a, b) => byHealth(a, b) || Number(isUrgent(b)) - Number(isUrgent(a)));
  const isShown = (workload: Workload, i: number): boolean =>
    all || i < FEW || workload === focus || isUrgent(workload);
  const shown = listed.filter(isShown);
  const hidden = listed.filter((workload, i) => !isShown(workload, i));

  const head = (workload: Workload): string[] => healthLine(workload, REMARKS[workload.verdict], paint);
  const inBrief = (workload: Workload): string[] => [
    ...head(workload),
    ...[
      workload.health.status === 'unknown' ? workload.updates.at(-1)?.reason : diagnosisOf(workload)[0]?.[1],
      ...(workload.verdict === 'unknown' && isGlimpse(inputs) ? seenInLines(workload.latest).slice(-3) : []),
    ].flatMap((line) => (line ? `     ${clip(line, all ? Infinity : WIDTH - 5)}` : [])),
  ];
  const isInFull = (workload: Workload): boolean =>
    isUnhealthy(workload) && (all || isUrgent(workload) || listed.length <= FEW);
  return blocks(...shown.filter(isInFull).map((workload) => [...head(workload), ...diagnosisLines(workload, paint)]), [
    ...shown.filter((workload) => !isInFull(workload)).flatMap(inBrief),
    ...(hidden.length ? [`and ${hidden.length} more (${healthCounts(hidden)}); --all shows them`] : []),
  ]);
}
