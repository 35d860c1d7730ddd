// The one definition of a failed change, and of when the service was back. docs/queries.md gives it in words.
import { groupBy } from '../core/collections.js';
import type { Finding, Update } from '../core/report.js';
import type { TracedUpdate } from '../core/segment.js';
import { END_OF_TIME, type Instant, SECOND, compareTimes, parseTime } from '../core/time.js';

export interface ChangeResult {
  deploy: boolean;
  /** Null if it counts as neither. */
  failed: boolean | null;
  failure: 'aborted' | 'failed' | 'rolled-back' | 'error' | null;
  failedAt: Instant | null;
  restoredAt: Instant | null;
}

type Change = Pick<TracedUpdate, 'settled'> & { update: Pick<Update, 'beganAs' | 'outcome' | 'from' | 'to'> };

type Fault = Pick<Finding, 'severity' | 'ignored' | 'update' | 'from' | 'to' | 'ongoing'>;

/** An error, and the index of the update that it is held against. */
interface Outage {
  owner: number;
  from: Instant | null;
  to: Instant | null;
}

/** A service that fails again this soon, as in a crash loop, was not back. */
const RELAPSE = 3600n * SECOND;

const NO_FAILURE = { failure: null, failedAt: null, restoredAt: null };

/** Takes all of one workload's updates, in order, and all its findings. */
export function judgeChanges(changes: readonly Change[], findings: readonly Fault[]): ChangeResult[] {
  const outages = outagesOf(changes, findings);
  const byOwner = groupBy(outages, ({ owner }) => owner);
  return changes.map(({ update }, index): ChangeResult => {
    const { beganAs, outcome } = update;
    if (beganAs !== 'change' && beganAs !== 'retry')
      return { deploy: false, failed: beganAs === 'rollback' ? false : null, ...NO_FAILURE };
    const next = changes[index + 1];
    const isOpen = outcome === 'in-progress' || outcome === 'paused' || (outcome === 'unknown' && !next);
    if (isOpen) return { deploy: true, failed: null, ...NO_FAILURE };

    const [error] = byOwner.get(index) ?? [];
    const stopped = outcome === 'aborted' || outcome === 'failed' || outcome === 'rolled-back' ? outcome : null;
    const undone = next?.update.beganAs === 'rollback' ? 'rolled-back' : null;
    const failure = stopped ?? undone ?? (error ? 'error' : null);
    if (!failure) return { deploy: true, failed: outcome === 'unknown' ? null : false, ...NO_FAILURE };

    // With no error to date it, a bad revision is taken to have been bad from its start.
    const failedAt = error && !stopped ? error.from : parseTime(update.from);
    const over = failure === 'error' ? failedAt : replacedAt(changes, index);
    return { deploy: true, failed: true, failure, failedAt, restoredAt: quietFrom(over, index, outages) };
  });
}

function outagesOf(changes: readonly Change[], findings: readonly Fault[]): Outage[] {
  const errors = findings.filter(({ severity, ignored }) => severity === 'error' && ignored === null);
  const ends = errors.length ? changes.map(({ update }) => parseTime(update.to)) : [];
  return errors
    .map((error): Outage => {
      const from = parseTime(error.from);
      // One at rest follows the last update that had ended.
      const owner = error.update ?? ends.findLastIndex((end) => end !== null && from !== null && end <= from);
      return { owner, from, to: error.ongoing ? END_OF_TIME : (parseTime(error.to) ?? from) };
    })
    .sort((a, b) => compareTimes(a.from, b.from));
}

/** When the workload came to rest without this update's revision, or with it working after all. */
function replacedAt(changes: readonly Change[], index: number): Instant | null {
  // An abort goes back to the last revision that completed, which is no cure if that is this one.
  const isStable = changes[index]?.update.outcome === 'completed';
  for (let at = isStable ? index + 1 : index; at < changes.length; at++) {
    const { update, settled } = changes[at] as Change;
    const { outcome } = update;
    if (settled && (outcome === 'completed' || outcome === 'rolled-back' || (outcome === 'aborted' && !isStable)))
      return parseTime(update.to);
  }
  return null;
}

/** The first time from `start` on with no error open, and no relapse of the update to come. */
function quietFrom(start: Instant | null, index: number, outages: readonly Outage[]): Instant | null {
  if (start === null) return null;
  let quiet = start;
  for (const { owner, from, to } of outages) {
    if (owner < index || from === null || to === null) continue;
    if (from <= quiet + (owner === index ? RELAPSE : 0n) && to > quiet) quiet = to;
  }
  return quiet === END_OF_TIME ? null : quiet;
}
