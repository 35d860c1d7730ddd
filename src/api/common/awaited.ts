// Finds the updates that `record` waits for, by running `check` on the recording.
import { groupBy } from '../../core/collections.js';
import type { Frame } from '../../core/frame.js';
import type { Finding, Report, Workload } from '../../core/report.js';
import { type Instant, compareTimes, parseTime } from '../../core/time.js';
import { overallVerdict, verdictOf } from '../../core/verdict.js';
import { checkWith } from '../check.js';

export interface Target {
  /** A workload, as `check --workload` takes it. */
  for?: string;
  /** Of any container, in the update to wait for. */
  image?: string;
}

export interface Awaited {
  workload: string;
  /** Among the workload's updates. */
  index: number;
  /** How much of it came before the recording. */
  missed: 'nothing' | 'beginning' | 'all';
  /** It is over, or it will not go on without a person. */
  resting: boolean;
  latest: Frame;
}

/** `opening` is the number of lines up to the end of the first listing. */
export async function awaitedIn(path: string, opening: number, target: Target): Promise<Awaited[]> {
  const awaited: Awaited[] = [];
  await checkWith(
    [path],
    { workload: target.for === undefined ? [] : [target.for] },
    {
      onSegments(workload, segments) {
        const frames = segments.flatMap(({ frames }) => frames);
        awaited.push(...chosen(updatesIn(workload, frames, opening), target));
      },
    },
  );
  return awaited;
}

function updatesIn(workload: string, frames: readonly Frame[], opening: number): Awaited[] {
  const updates = [...groupBy(frames, ({ update }) => update)].filter(([index]) => index !== null);
  return updates.map(([, own], index) => {
    const first = own[0] as Frame;
    const latest = own.at(-1) as Frame;
    const { progress, wait } = latest;
    const early = first.progress?.settled ? 'all' : 'beginning';
    const superseded = index < updates.length - 1;
    return {
      workload,
      index,
      missed: first.ref.line > opening ? 'nothing' : early,
      resting: superseded || !!progress?.settled || progress?.outcome === 'failed' || wait?.kind === 'person',
      latest,
    };
  });
}

function chosen(updates: readonly Awaited[], { image }: Target): Awaited[] {
  if (image === undefined) return updates.filter(({ missed }) => missed === 'nothing');
  return updates.filter(({ latest }) => latest.progress?.images?.includes(image)).slice(-1);
}

/** Leaves the awaited updates, and the findings that bear on them. */
export function focusOn(awaited: readonly Awaited[], report: Report): Report {
  const byWorkload = groupBy(awaited, ({ workload }) => workload);
  const workloads = report.workloads.flatMap((workload): Workload[] => {
    const kept = byWorkload.get(workload.id)?.map(({ index }) => index);
    if (!kept) return [];
    const since = parseTime(workload.updates[kept[0] ?? 0]?.from ?? null);
    const findings = workload.findings.flatMap((finding) => {
      const update = kept.indexOf(finding.update ?? -1);
      if (update >= 0) return { ...finding, update };
      return bearsOn(finding, since) ? { ...finding, update: null } : [];
    });
    const updates = workload.updates.filter((_, index) => kept.includes(index));
    return [{ ...workload, updates, findings, verdict: verdictOf(findings, workload.verdict !== 'unknown') }];
  });
  return { ...report, workloads, verdict: overallVerdict({ workloads, findings: report.findings }) };
}

/** Whether a finding from outside the awaited updates, which began at `since`, counts too. */
function bearsOn({ rule, update, ongoing, to }: Finding, since: Instant | null): boolean {
  if (rule === 'record-gap') return true;
  // Another update's outcome and waits are its own, but a dip that began under it may reach into these.
  if (update !== null && rule !== 'availability-dip') return false;
  return ongoing || compareTimes(parseTime(to), since) > 0;
}
