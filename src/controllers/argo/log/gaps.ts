// What a log lacks, and where a manifest does not fit it.
import type { Violation } from '../../../core/frame.js';
import type { SourceRef } from '../../../core/record.js';
import type { RolloutSpec } from '../rollout.js';
import type { SyncState } from './estimate.js';
import type { Inference } from './inference.js';
import { lineOf, linesOf, markerLine } from './syncs.js';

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

/** `recorded` are the analysis runs whose own lines are in the log. */
export function gapsIn(
  { sync, sizing }: SyncState,
  previous: SyncState | undefined,
  recorded: ReadonlySet<string>,
): Violation[] {
  const gaps: Violation[] = [];
  const hidden = markerLine(sync, 'status-hidden');
  if (hidden && !lineOf(sync, 'patch')) {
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
  const unrecorded = linesOf(sync, 'run').find(({ fact }) => fact.phase === 'Successful' && !recorded.has(fact.run));
  if (sizing.untold) {
    const message = 'The log lacks the lines that give the sizes, so its resizes cannot be replayed.';
    const advice = searchDrops('its Event lines');
    gaps.push({
      ...gap('sizes-missing', message, advice, sync.lines[0] as SourceRef),
      shows: 'a sync resizes, and no line says to what',
    });
  }
  if (unrecorded && !event) {
    const message = `The log lacks the lines of analysis ${unrecorded.fact.run} itself, so a failed metric in it would not show.`;
    const advice = searchDrops('the analysis lines');
    gaps.push({
      ...gap('analysis-lines-missing', message, advice, unrecorded),
      shows: 'the rollout is told that the analysis succeeded',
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
  } else if (sizing.gap) {
    const { hash, from } = sizing.gap.fact;
    const last = previous?.sizing.after.find((set) => set.hash === hash)?.size;
    const message = `ReplicaSet ${hash} went from ${last} to ${from} with no line to say so: the log has a hole, or something else resized it.`;
    gaps.push(
      gap('resize-missing', message, 'Export the log again with no line limit, from every controller pod.', sizing.gap),
    );
  }
  return gaps;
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
