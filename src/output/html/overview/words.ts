// The overview's figures and causes in words.
import { lookUp } from '../../../core/collections.js';
import { type Cause, type Figures, type Fleet, type Incident, NO_FIGURES, type Week } from '../../../core/fleet.js';
import type { Time } from '../../../core/report.js';
import { formatDuration } from '../../../core/time.js';
import { plural, shellWord } from '../../../core/words.js';
import type { OverviewData } from './data.js';

const DAY_MS = 86_400_000;
const WEEK_MS = 7 * DAY_MS;

/** Three years. A stray time from 1970 would otherwise flatten the charts. */
export const MOST_WEEKS = 157;

const CAUSES: Record<string, string> = {
  'blocker image-pull': 'Pods could not pull their image',
  'blocker crash-loop': 'Pods crashed',
  'blocker oom-killed': 'Pods ran out of memory',
  'blocker readiness-probe': 'Pods failed their readiness probe',
  'blocker liveness-probe': 'Pods failed their liveness probe',
  'blocker container-config': 'A container could not be configured',
  'blocker init-container': 'An init container failed',
  'blocker volume-mount': 'A volume could not be mounted',
  'blocker unschedulable': 'Pods fitted on no node',
  'blocker quota': 'A quota refused pods',
  'blocker admission-denied': 'Pods were refused at admission',
  'rule availability-dip': 'Available pods fell below the floor',
  'rule surge-exceeded': 'The controller asked for too many pods',
  'rule illegal-transition': 'An illegal change of state',
  'rule gate-bypassed': 'An update went past its gate',
  'rule traffic-without-capacity': 'Traffic went to too few pods',
  'rule stalled': 'An update stalled',
  'rule reconcile-loop': 'The controller looped',
  'rule controller-error': 'The controller had errors',
  'rule policy': 'A requirement was not met',
  'outcome stopped': 'Someone aborted the deploy',
  'outcome analysis-failed': 'An analysis failed',
  'outcome analysis-error': 'An analysis could not measure',
  'outcome aborted': 'Aborted for another reason',
  'outcome failed': 'Failed for another reason',
  'outcome rolled-back': 'Rolled back',
};

export const keyOfCause = ({ kind, name }: Cause): string => `${kind} ${name}`;

export const causeInWords = (cause: Cause): string =>
  lookUp(CAUSES, keyOfCause(cause)) ?? (cause.kind === 'fault' ? `Known fault: ${cause.name}` : cause.name);

const NONE = '–';

export const count = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 1 });

export const failureRate = ({ failures, judged }: Figures): number | null =>
  judged ? (100 * failures) / judged : null;

export const percent = (value: number | null): string => (value === null ? NONE : `${count(value)}%`);

export const duration = (seconds: number | null): string => (seconds === null ? NONE : formatDuration(seconds));

const dayOf = (time: Time | null): string => time?.slice(0, 10) ?? NONE;

export const minuteOf = (time: Time | null): string => time?.slice(0, 16).replace('T', ' ') ?? NONE;

export const clusterInWords = (cluster: string | null): string => cluster ?? 'no cluster name';

const midnightOf = (time: Time): number => Date.parse(time.slice(0, 10));

/** Calendar days, as in the query dora. */
export const daysCovered = ({ from, to }: Pick<Fleet, 'from' | 'to'>): number =>
  Math.max(1, from && to ? (midnightOf(to) - midnightOf(from)) / DAY_MS + 1 : 1);

export const deploysAWeek = (fleet: Pick<Fleet, 'from' | 'to' | 'total'>): number =>
  (7 * fleet.total.deploys) / daysCovered(fleet);

function mondayOf(time: string): number {
  const day = new Date(midnightOf(time));
  return day.setUTCDate(day.getUTCDate() - ((day.getUTCDay() + 6) % 7));
}

/** The latest weeks of the stretch that is covered, quiet ones included. */
export function everyWeek({ from, to, weeks }: Pick<Fleet, 'from' | 'to' | 'weeks'>): Week[] {
  if (!from || !to) return weeks;
  const known = new Map(weeks.map((each) => [each.week, each]));
  const last = mondayOf(to);
  const length = Math.min(MOST_WEEKS, (last - mondayOf(from)) / WEEK_MS + 1);
  return Array.from({ length }, (_, i) => {
    const week = new Date(last - (length - 1 - i) * WEEK_MS).toISOString().slice(0, 10);
    return known.get(week) ?? { ...NO_FIGURES, week, incidents: { count: 0, worst: [] } };
  });
}

/** The command that tells of one incident in full. */
export function commandFor(incident: Incident, { db, mixed }: Pick<OverviewData, 'db' | 'mixed'>): string {
  const { cluster, workload, since, until } = incident;
  const flags = Object.entries({ db, cluster, workload: workload ?? '*', since, until })
    .flatMap(([flag, value]) => (value === null ? [] : `--${flag} ${shellWord(value)}`))
    .join(' ');
  return mixed && cluster === null
    ? `rollout-replay check ${flags}`
    : `rollout-replay report ${flags} -o incident.html`;
}

export const totalsInWords = ({ workloads, clusters, from, to }: Fleet): string =>
  [
    plural(workloads, 'workload') + (clusters.length > 1 ? ` in ${plural(clusters.length, 'cluster')}` : ''),
    workloads && from && to && `${dayOf(from)} to ${dayOf(to)} UTC`,
  ]
    .filter(Boolean)
    .join(' · ');

/** `1 down, 2 degraded, 1 stuck`; empty if there is none. */
export function unhealthyCounts({ unhealthy }: Fleet, kinds = ['down', 'degraded', 'stuck']): string {
  const states = unhealthy.map(({ health }) => (health === 'down' || health === 'degraded' ? health : 'stuck'));
  return kinds
    .map((kind) => [states.filter((state) => state === kind).length, kind] as const)
    .flatMap(([found, kind]) => (found ? `${count(found)} ${kind}` : []))
    .join(', ');
}

/** For previews that run no script. */
export const summaryOf = (fleet: Fleet): string =>
  [
    totalsInWords(fleet),
    `Deploys: ${count(fleet.total.deploys)}`,
    `Failure rate: ${percent(failureRate(fleet.total))}`,
    `Median time to restore: ${duration(fleet.total.restoreSeconds)}`,
    `Unhealthy as of the last record (${minuteOf(fleet.lastRecord)} UTC): ${unhealthyCounts(fleet) || 'none'}`,
    ...fleet.causes.map((cause) => `${causeInWords(cause)}: ${plural(cause.count, 'incident')}`),
  ].join('\n');
