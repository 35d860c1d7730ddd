// Whether a service is up and why not, in words: the same in every format.
import { blockerInBrief, blockerInWords } from '../core/blockers.js';
import type { Blocker, Finding, Health, HealthStatus, Report, Update, Workload } from '../core/report.js';
import { plural } from '../core/words.js';
import { findingsOf } from './citations.js';
import { type Labelled, countsInWords, matters, nameOf, stated } from './phrases.js';

const WORST_FIRST: readonly HealthStatus[] = ['down', 'degraded', 'suspended', 'progressing', 'unknown', 'healthy'];

export const isUnhealthy = ({ health: { status } }: Workload): boolean => status === 'down' || status === 'degraded';

/** Whether or not its pods are merely starting. */
export const hasNoPod = ({ health: { available, desired } }: Workload): boolean => available === 0 && desired !== 0;

export const byHealth = (a: Workload, b: Workload): number =>
  WORST_FIRST.indexOf(a.health.status) - WORST_FIRST.indexOf(b.health.status);

/** Down, then degraded, and the others as they are. */
export const byUnhealthy = (a: Workload, b: Workload): number =>
  isUnhealthy(a) || isUnhealthy(b) ? byHealth(a, b) : 0;

export const unhealthyIn = (workloads: readonly Workload[]): Workload[] => workloads.filter(isUnhealthy).sort(byHealth);

/** A bare "unknown" would be taken for the verdict. */
export const statusInWords = (status: HealthStatus): string => (status === 'unknown' ? 'health unknown' : status);

/** Empty if the records do not show the pods. */
export function availableInWords({ available, desired }: Pick<Health, 'available' | 'desired'>): string {
  if (available === null) return '';
  if (available === 0 && desired === 0) return 'scaled to 0';
  if (desired === null) return plural(available, 'pod');
  return available > desired
    ? `${plural(available, 'pod')} (${desired} wanted)`
    : `${available} of ${plural(desired, 'pod')}`;
}

/** `degraded, 3 of 4 pods`. */
export const healthInWords = (health: Health): string =>
  [statusInWords(health.status), availableInWords(health)].filter(Boolean).join(', ');

/** Without the blocker, which is told with the health. */
export const reasonBeside = ({ blocker }: Health, update: Update | undefined): string | null =>
  (blocker ? update?.reason?.replace(`; ${blockerInBrief(blocker)}`, '') : update?.reason) ?? null;

/** Why it is not simply healthy. The reason of an update that completed would explain nothing. */
function whyOf(workload: Workload): string | null {
  const { health, updates, findings } = workload;
  if (health.blocker) return blockerInWords(health.blocker);
  if (health.status === 'healthy' || health.status === 'unknown') return null;
  const { outcome = 'completed', reason = null } = updates.at(-1) ?? {};
  const ownReason = outcome === 'completed' || outcome === 'rolled-back' ? null : reason;
  if (!isUnhealthy(workload)) return ownReason;
  const ongoing = (rule: string): Finding | undefined => findings.findLast((it) => it.ongoing && it.rule === rule);
  const isFull = (health.available ?? 0) >= (health.desired ?? Infinity);
  const dip = outcome === 'aborted' || outcome === 'failed' ? undefined : ongoing('availability-dip');
  return (
    dip?.why ??
    ownReason ??
    ongoing('stalled')?.message ??
    ongoing('traffic-without-capacity')?.why ??
    (isFull ? 'It has all its pods, but its status is that of an abort or a failure.' : 'The records do not show why.')
  );
}

/** Why not, one pod to look at, and the command to run next. */
export function diagnosisOf(workload: Workload): Labelled[] {
  const { pod, container, command } = workload.health.blocker ?? {};
  return stated({ Why: whyOf(workload), Pod: pod && container ? `${pod}, container ${container}` : pod, Do: command });
}

/** With no layout. */
export const healthInLines = (workload: Workload): string[] => [
  `${nameOf(workload)}: ${healthInWords(workload.health)}.`,
  ...diagnosisOf(workload).map((pair) => pair.join(': ')),
];

/** A finding without what the diagnosis has said. Its counts may be of an earlier moment, and are in its evidence. */
export function besideDiagnosis(finding: Finding, workload: Workload): Finding {
  const { blocker: now } = workload.health;
  const then = finding.facts.blocker as Blocker | undefined;
  const isSame = now && then?.reason === now.reason && then.revision === now.revision;
  const told = [whyOf(workload), now?.command, ...(isSame ? [blockerInWords(then), then.command] : [])];
  const news = (text: string | null): string | null => (told.includes(text) ? null : text);
  return { ...finding, why: news(finding.why), advice: news(finding.advice) };
}

/** `1 down, 2 healthy`. */
export const healthCounts = (workloads: readonly Workload[]): string =>
  WORST_FIRST.flatMap((status) => {
    const count = workloads.filter(({ health }) => health.status === status).length;
    return count ? `${count} ${status}` : [];
  }).join(', ');

/** Takes the place of PASS beside a service that is down or degraded, as people read PASS as "it is up". */
export function passInWords(findings: readonly Finding[]): string {
  if (findings.some(matters)) return 'warnings only';
  return findings.some(({ ignored }) => ignored !== null) ? 'ignored by the policy' : 'no invariant broke';
}

/** Holds no text from the records. */
export function verdictInWords(report: Report): string {
  const { verdict, workloads } = report;
  const findings = findingsOf(report);
  const counts = `(${plural(workloads.length, 'workload')}, ${countsInWords(findings).toLowerCase()})`;
  const unhealthy = healthCounts(unhealthyIn(workloads)).toUpperCase();
  if (!unhealthy) return `${verdict.toUpperCase()} ${counts}`;
  return `${unhealthy}; ${verdict === 'pass' ? passInWords(findings) : verdict.toUpperCase()} ${counts}`;
}
