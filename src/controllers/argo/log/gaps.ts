// What a log lacks, and where a manifest does not fit it.
import { joined } from '../../../core/collections.js';
import type { Violation } from '../../../core/frame.js';
import type { SourceRef } from '../../../core/record.js';
import { hasEnded } from '../analyses.js';
import type { RolloutSpec } from '../rollout.js';
import type { RolloutSnapshot } from '../snapshot.js';
import { waitIn } from '../waits.js';
import type { SyncState } from './estimate.js';
import { FETCH_WHOLE_LOG } from './flaws.js';
import type { Inference } from './inference.js';
import { type SyncLine, markerLine, only } from './sync.js';

const gap = (key: string, message: string, advice: string, ref: SourceRef): Violation => ({
  rule: 'record-gap',
  key,
  message,
  advice,
  cause: 'unknown',
  basis: 'stored',
  ref,
});

const searchDrops = (lines: string): string =>
  `Fetch the controller’s whole log. A search for the rollout’s name drops ${lines}: filter with --workload instead.`;

/** The kinds of line that a search for the Rollout's name drops, as far as the log has them. */
export interface KindsOfLine {
  /** The analysis runs whose own lines are there. */
  analyses: ReadonlySet<string>;
  echoes: boolean;
}

export function gapsIn({ sync, read, partial, runPhases }: SyncState, { analyses }: KindsOfLine): Violation[] {
  const gaps: Violation[] = [];
  const hidden = markerLine(sync, 'status-hidden');
  if (hidden && !sync.patches[0]) {
    const advice = 'Run the controller with --loglevel debug, or add an audit log or a watch.';
    gaps.push(
      gap(
        'status-hidden',
        'At level info this release logs no status, so availability cannot be judged.',
        advice,
        hidden,
      ),
    );
  }
  const event = markerLine(sync, 'event-only');
  const unrecorded = joined<SyncLine<'run' | 'run-replaced'>>(
    only('run', sync.analyses),
    only('run-replaced', sync.analyses),
  ).find(({ fact }) => hasEnded(fact.phase ?? '') && !analyses.has(fact.run));
  const done = sync.stepDone;
  const result = runPhases[read.canary?.currentStepAnalysisRunStatus?.name ?? ''];
  if (done?.fact.step?.analysis && !result && !partial && !event && !only('run', sync.analyses)[0]?.fact.phase) {
    const message = `The analysis of step ${done.fact.index} was passed, and the log lacks the lines with its result.`;
    gaps.push({ ...gap('analysis-missing', message, FETCH_WHOLE_LOG, done), shows: 'the analysis step is done' });
  }
  if (unrecorded && !event) {
    const message = `The log lacks the lines of analysis ${unrecorded.fact.run} itself, so a failed metric in it would not show.`;
    const advice = searchDrops('the analysis lines');
    gaps.push({
      ...gap('analysis-lines-missing', message, advice, unrecorded),
      shows: 'the rollout is told how the analysis ended',
    });
  }
  if (event) {
    gaps.push(
      gap(
        'events-only',
        'Events show sizes, and no available pods.',
        'Add the controller’s log, an audit log or a watch.',
        event,
      ),
    );
  }
  return gaps;
}

/** A stall is measured up to the log's last line, and a search for the Rollout's name drops all that came after its own. */
export function unseenEnd(last: RolloutSnapshot, { echoes }: KindsOfLine): Violation[] {
  const wait = !echoes && last.sync?.ms != null && waitIn(last);
  if (!wait || wait.kind !== 'move' || last.decisions.length) return [];
  const message = `The controller has yet to ${wait.text} when the log ends, and the log does not show how long it ran on.`;
  return [{ ...gap('end-unseen', message, searchDrops('the lines that would'), last.ref), shows: 'the last sync' }];
}

/** The first thing in the manifest that the log contradicts. The log is then believed. */
export function manifestNote(
  views: readonly SyncState[],
  { contradiction }: Inference,
  spec: RolloutSpec | null,
): { view: SyncState; violation: Violation } | null {
  const [first] = views;
  if (!spec || !first) return null;
  const differs = {
    replicas: spec.replicas !== undefined && !first.interval.given && !first.interval.rescaled,
    steps: spec.strategy?.canary && !first.steps.given,
  };
  const { view, what } = contradiction ?? { view: first, what: Object.entries(differs).find(([, is]) => is)?.[0] };
  if (!what) return null;
  const message = `The manifest’s ${what} cannot be what the controller worked to, so the replay infers that from the log.`;
  const note = gap(
    'manifest-differs',
    message,
    'Give --spec the manifest that was applied at the time.',
    view.sync.lines[0] as SourceRef,
  );
  return { view, violation: { ...note, severity: 'note' } };
}
