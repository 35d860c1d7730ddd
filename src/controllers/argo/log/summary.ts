// What a sync's lines tell beside its decisions.
import { groupBy } from '../../../core/collections.js';
import type { FrameEvent } from '../../../core/events.js';
import type { StatusWrite, SyncError, SyncSummary } from '../../../core/frame.js';
import { type Observation, ofType, partsOf } from '../../../core/observation.js';
import { refOf } from '../../../core/record.js';
import { secondsBetween } from '../../../core/time.js';
import { analysisEvent, runChange } from '../analyses.js';
import { conditionStatusWrites, deadlineStatusWrite } from '../status-writes.js';
import type { SyncState } from './estimate.js';
import { type Sync, type SyncLine, only, says } from './sync.js';

/** Whether two lines were written one soon after the other, with at most `records` of other workers between. */
const areNear = (a: Observation, b: Observation, records: number): boolean =>
  Math.abs(secondsBetween(a.at, b.at)) <= 1 && (a.source !== b.source || Math.abs(a.record - b.record) <= records + 1);

const metricKey = ({ subject, fact }: SyncLine<'measured' | 'metric-ended'>): string => `${subject} ${fact.metric}`;

/** The line that calls a metric a dry run names no run. It is written as the run's measurements are assessed. */
export function dryRunsIn(syncs: readonly Sync[], process: readonly Observation[]): Set<string> {
  const said = groupBy(process.filter(ofType('dry-run')), ({ fact }) => fact.metric);
  const dry = new Set<string>();
  if (!said.size) return dry;
  for (const sync of syncs) {
    for (const line of [...only('measured', sync.analyses), ...only('metric-ended', sync.analyses)]) {
      const key = metricKey(line);
      if (!dry.has(key) && said.get(line.fact.metric)?.some((other) => areNear(line, other, 20))) dry.add(key);
    }
  }
  return dry;
}

/** `dryRuns` are the runs' metrics that are only tried out. */
export function analysesIn({ sync }: SyncState, dryRuns: ReadonlySet<string>): FrameEvent[] {
  const { at } = sync;
  if (!sync.analyses.length) return [];
  return sync.analyses.flatMap((line): FrameEvent[] => {
    const { fact } = line;
    if (fact.type === 'run-cancelled') return [runChange('cancelled', fact.run, refOf(line), at)];
    if (fact.type === 'run')
      return fact.phase === null && !fact.copy ? [runChange('started', fact.run, refOf(line), at)] : [];
    if (fact.type !== 'measured' && fact.type !== 'metric-ended' && fact.type !== 'run-ended') return [];
    const common = { run: partsOf(line.subject).name, phase: fact.phase, ref: refOf(line), at };
    if (fact.type === 'run-ended') return [analysisEvent({ ...common, level: 'run', metric: null, detail: null })];
    const { metric } = fact;
    if (fact.type === 'measured')
      return [analysisEvent({ ...common, level: 'measurement', metric, detail: fact.error })];
    return [
      analysisEvent({
        ...common,
        level: 'metric',
        metric,
        dryRun: dryRuns.has(metricKey({ ...line, fact })),
        detail: null,
      }),
    ];
  });
}

export function statusWritesIn({ sync, read }: SyncState): StatusWrite[] {
  const statusWrites: StatusWrite[] = [];
  let last = read;
  for (const { fact } of sync.deadlines.length ? sync.lines : sync.patches) {
    if (fact.type === 'deadline' && (fact.change === 'set' || fact.change === 'removed'))
      statusWrites.push(deadlineStatusWrite(fact.hash, fact.change === 'set'));
    if (fact.type !== 'patch' || !fact.status.conditions) continue;
    statusWrites.push(...conditionStatusWrites(last, fact.status));
    last = fact.status;
  }
  return statusWrites;
}

/** The line that counts the retries is followed by a copy of the error, which names no Rollout. */
function copyAfter(retry: SyncLine, process: readonly Observation[]): string {
  const copy = process.filter(ofType('error')).find((line) => line.source === retry.source && areNear(line, retry, 0));
  return copy?.fact.text ?? 'an error that these lines do not show';
}

function kindOf(text: string): Pick<SyncError, 'text' | 'kind' | 'tags'> {
  const conflict = /Operation cannot be fulfilled on (\w+)(?:[^\w\s]\S*)? "([^"]*)"/.exec(text);
  if (conflict)
    return {
      text: `a write conflict on ${conflict[1]}/${conflict[2]}`,
      kind: 'conflict',
      tags: [`${conflict[1]}-conflict`],
    };
  const withheld = /delaying destination rule switch.*/.exec(text)?.[0];
  if (withheld) return { text: withheld, kind: 'withheld' };
  if (/desired weight \d+ not yet verified/.test(text)) return { text, kind: 'unverified' };
  return { text, kind: /^is invalid|Invalid value/.test(text) ? 'invalid' : 'other' };
}

function errorIn(sync: Sync, process: readonly Observation[]): SyncSummary['error'] {
  const panic = sync.panic;
  if (panic) return { text: panic.fact.text, ref: refOf(panic), kind: 'panic' };
  if (!sync.error) return null;
  const lines = only('sync-error', sync.lines);
  const text = lines.find(({ fact }) => fact.text)?.fact.text ?? copyAfter(sync.error, process);
  return { ...kindOf(text), ref: refOf(sync.error), retries: lines.findLast(({ fact }) => fact.retries)?.fact.retries };
}

export function summaryOf({ sync, sizing }: SyncState, process: readonly Observation[]): SyncSummary | undefined {
  const error = errorIn(sync, process);
  if (!sync.start && !error) return undefined;
  const wrote = sizing.writes.length > 0 || sync.patches.length > 0 || says(sync, 'status-hidden');
  return { ms: sync.end?.fact.ms ?? null, error, idle: !wrote, repeat: false };
}
