// What the page and the post-mortem both say of a finding, a workload and a simulation.
import { sum } from '../../core/collections.js';
import type { Finding, Input, KnownFault, Time, Update, Workload } from '../../core/report.js';
import type { PodSeries, WhatIf } from '../../core/simulation.js';
import { formatDuration, parseTime, secondsBetween } from '../../core/time.js';
import { plural, sentence } from '../../core/words.js';
import { reasonBeside } from '../health.js';
import {
  COUNTED_FROM,
  type Labelled,
  controllerInWords,
  explanationOf,
  outcomeInWords,
  replayInWords,
  settingsInWords,
  stated,
  versionInWords,
} from '../phrases.js';

/** To the millisecond. */
export const shortTime = (time: Time | null): string => time?.slice(0, -1).slice(0, 23).replace('T', ' ') ?? '';

/** The time of day, to the millisecond. */
export const clockOf = (time: Time | null): string => shortTime(time).slice(11);

const knownFault = ({ project, upstream, title, affects, fixedIn }: KnownFault): Labelled => [
  'Known fault',
  `${sentence(title)} Affects ${affects}; ${fixedIn ? `fixed in ${fixedIn}` : 'no fix is released'} (${project} #${upstream}).`,
];

/** A finding's explanation, after how its update began and ended. */
export function accountOf(finding: Finding, workload: Workload | null): Labelled[] {
  const update = workload?.updates[finding.update ?? -1];
  return [
    ...stated({ Trigger: update?.trigger, Outcome: workload && reasonBeside(workload.health, update) }),
    ...explanationOf(finding, knownFault),
  ];
}

export const basisOf = (workload: Workload, update: Update | undefined): Labelled[] =>
  stated({
    Controller: controllerInWords(workload.controller),
    'Pods counted from': workload.availabilityFrom && COUNTED_FROM[workload.availabilityFrom],
    Replay: replayInWords([workload]),
    Given: update && settingsInWords(update, 'given'),
    Inferred: update && settingsInWords(update, 'inferred'),
    'By default': update && settingsInWords(update, 'default'),
  });

/** The strategies whose decisions turn on maxSurge and maxUnavailable. */
const BUDGETED: readonly Update['strategy'][] = ['canary', 'rolling'];

export function unknownsOf(workload: Workload, update: Update | undefined): string[] {
  const { verdict, availabilityFrom, controller, replay, findings } = workload;
  const open = Object.entries(update?.settings ?? {}).filter(
    ([name, { source }]) =>
      source === 'unknown' && (name === 'replicas' || BUDGETED.includes(update?.strategy ?? null)),
  );
  const undetermined = sum(Object.values(replay), (tally) => tally.undetermined);
  return [
    verdict === 'unknown' && 'Too little is recorded to judge this workload.',
    availabilityFrom === null && 'The record does not show the available pods.',
    availabilityFrom === 'log' && 'Pods are counted as the controller saw them, which can lag behind the cluster.',
    versionInWords(controller) === null && 'The record does not show the controller’s version.',
    update && settingsInWords(update, 'inferred') && 'Some settings are inferred; --spec would confirm them.',
    open.length > 0 && `Not on record: ${open.map(([name]) => name).join(', ')}.`,
    undetermined > 0 && `${plural(undetermined, 'decision')} of the controller could not be checked.`,
    findings.some(({ ongoing }) => ongoing) && 'The record ends before the trouble does.',
    ...findings.filter(({ rule }) => rule === 'record-gap').map(({ message }) => message),
  ].filter((text): text is string => Boolean(text));
}

export const flawsOf = ({ path, skipped, truncated }: Input): string[] => [
  ...(truncated ? [`${path} is cut short, and nothing is known of what came after.`] : []),
  ...(skipped ? [`${plural(skipped, 'line')} of ${path} could not be understood.`] : []),
];

export const UPDATE_COLUMNS = ['Revision', 'Strategy', 'Began (UTC)', 'Took', 'Fewest pods', 'Outcome', 'Reason'];

export const updateRow = (
  { revision, strategy, from, to, lowestAvailable, reason, ...course }: Update,
  next: Update | undefined,
): string[] => [
  revision ?? '',
  strategy ?? '',
  shortTime(from).slice(0, 19),
  from && to ? formatDuration(secondsBetween(parseTime(from), parseTime(to))) : '',
  `${lowestAvailable ?? 'unknown'}`,
  outcomeInWords(course, next),
  reason ?? '',
];

/** `as 0.9.2, with replicas=40`. */
export const changesInWords = ({ changes }: WhatIf): string =>
  changes.map((change) => (change.includes('=') ? `with ${change}` : change)).join(', ');

export function simulationInWords(whatIf: WhatIf): string {
  const { lowestAvailable, secondsUnderFloor } = whatIf.simulated;
  const pods = plural(lowestAvailable, 'pod');
  const course = secondsUnderFloor
    ? `as few as ${pods}, and under the floor for ${formatDuration(secondsUnderFloor)}`
    : `never below ${pods}`;
  return `Simulated ${changesInWords(whatIf)}: ${course}.`;
}

/** A table, with its head first. */
export function comparisonOf({ observed, simulated }: WhatIf): string[][] {
  const measures: Record<string, (series: PodSeries) => string> = {
    'Fewest available pods': ({ lowestAvailable }) => `${lowestAvailable}`,
    'Time under the floor': ({ secondsUnderFloor }) => formatDuration(secondsUnderFloor),
    'Most pods': ({ peakPods }) => `${peakPods}`,
    Duration: ({ seconds }) => formatDuration(seconds),
  };
  const rows = Object.entries(measures).map(([name, of]) => [name, of(observed), of(simulated)]);
  return [['', 'Observed', 'Simulated'], ...rows];
}
