// What a sync's lines tell beside its decisions.
import type { FrameEvent } from '../../../core/events.js';
import type { StatusWrite, SyncSummary } from '../../../core/frame.js';
import { partsOf } from '../../../core/observation.js';
import { refOf } from '../../../core/record.js';
import { analysisEvent, runChange } from '../analyses.js';
import { conditionStatusWrites, deadlineStatusWrite } from '../status-writes.js';
import type { SyncState } from './estimate.js';
import { type Sync, lineOf, linesOf } from './syncs.js';

const ANALYSIS_TYPES = new Set(['run', 'run-cancelled', 'measured', 'metric-ended', 'run-ended']);

/** `dryRuns` are the metrics that the log says are only tried out. */
export function analysesIn({ sync }: SyncState, dryRuns: ReadonlySet<string>): FrameEvent[] {
  const { at } = sync;
  if (!sync.types.some((type) => ANALYSIS_TYPES.has(type))) return [];
  return sync.lines.flatMap((line): FrameEvent[] => {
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
    return [analysisEvent({ ...common, level: 'metric', metric, dryRun: dryRuns.has(metric), detail: null })];
  });
}

export function statusWritesIn({ sync, read }: SyncState): StatusWrite[] {
  const statusWrites: StatusWrite[] = [];
  let last = read;
  for (const { fact } of sync.lines) {
    if (fact.type === 'deadline' && (fact.change === 'set' || fact.change === 'removed'))
      statusWrites.push(deadlineStatusWrite(fact.hash, fact.change === 'set'));
    if (fact.type !== 'patch' || !fact.status.conditions) continue;
    statusWrites.push(...conditionStatusWrites(last, fact.status));
    last = fact.status;
  }
  return statusWrites;
}

function errorIn(sync: Sync): SyncSummary['error'] {
  const panic = lineOf(sync, 'panic');
  if (panic) return { text: panic.fact.text, ref: refOf(panic), kind: 'panic' };
  if (!sync.error) return null;
  const { text } = sync.error.fact;
  const ref = refOf(sync.error);
  const conflict = /Operation cannot be fulfilled on (\w+)(?:[^\w\s]\S*)? "([^"]*)"/.exec(text);
  if (conflict) return { text: `a write conflict on ${conflict[1]}/${conflict[2]}`, ref, kind: 'conflict' };
  const withheld = /delaying destination rule switch.*/.exec(text)?.[0];
  if (withheld) return { text: withheld, ref, kind: 'withheld' };
  return { text, ref, kind: /^is invalid|Invalid value/.test(text) ? 'invalid' : 'other' };
}

export function summaryOf({ sync, sizing }: SyncState): SyncSummary | undefined {
  const error = errorIn(sync);
  if (!sync.start && !error) return undefined;
  const wrote = sizing.writes.length > 0 || linesOf(sync, 'patch').length > 0 || sync.markers.includes('status-hidden');
  return { ms: sync.end?.fact.ms ?? null, error, idle: !wrote, repeat: false };
}
