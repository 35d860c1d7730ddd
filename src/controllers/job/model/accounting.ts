// The habits of the built-in Job controller: how it counts pods, and when it ends a Job. The API server checks none.
import type { FailedCheck } from '../../../core/failed-check.js';
import { sameJson } from '../../../core/same-json.js';
import { type Instant, parseTime, secondsBetween } from '../../../core/time.js';
import { plural } from '../../../core/words.js';
import type { Job } from '../../../kubernetes/objects.js';
import { countIndexes } from './indexes.js';
import {
  type Complaint,
  type JobChange,
  type PodCounter,
  backoffLimit,
  holding,
  isBuiltIn,
  isIndexed,
  restartsInPlace,
  total,
  uncounted,
} from './job.js';

/** The controller lists at most this many uids in one write, so a full list may not be all that it has seen. */
const MOST_UNCOUNTED = 500;

/** What the Job shows of a reason for ending, and whether that is enough. */
export interface Grounds {
  met: boolean;
  text: string;
}

/** By reason. Null where the Job alone does not tell. */
const GROUNDS: Record<string, (job: Job, at: Instant | null) => Grounds | null> = {
  PodFailurePolicy: ({ spec }) => (spec.podFailurePolicy ? null : { met: false, text: 'it has no podFailurePolicy' }),
  BackoffLimitExceeded(job) {
    const failed = total(job, 'failed');
    const limit = backoffLimit(job);
    // Restarts of a container count too, and only the pods show those.
    if (failed <= limit && restartsInPlace(job)) return null;
    return { met: failed > limit, text: `${plural(failed, 'pod')} failed, and backoffLimit is ${limit}` };
  },
  DeadlineExceeded({ spec: { activeDeadlineSeconds: deadline }, status }, at) {
    if (deadline === undefined) return { met: false, text: 'it has no activeDeadlineSeconds' };
    const start = parseTime(status.startTime);
    if (start === null || at === null) return null;
    const ran = secondsBetween(start, at);
    // Both times are cut to the second.
    return { met: ran + 1 >= deadline, text: `it ran for ${ran}s, and activeDeadlineSeconds is ${deadline}` };
  },
  MaxFailedIndexesExceeded({ spec: { maxFailedIndexes: limit }, status }) {
    const failed = countIndexes(status.failedIndexes);
    const text = `${plural(failed, 'index', 'indexes')} failed, and maxFailedIndexes is ${limit ?? 'unset'}`;
    return { met: failed > (limit ?? Infinity), text };
  },
  FailedIndexes({ spec: { completions = 0 }, status }) {
    const failed = countIndexes(status.failedIndexes);
    const completed = countIndexes(status.completedIndexes);
    const text = `of ${plural(completions, 'index', 'indexes')}, ${failed} failed and ${completed} completed`;
    return { met: failed > 0 && failed + completed >= completions, text };
  },
  SuccessPolicy: ({ spec }) => (spec.successPolicy ? null : { met: false, text: 'it has no successPolicy' }),
  CompletionsReached(job) {
    const succeeded = total(job, 'succeeded');
    const wanted = job.spec.completions ?? 1;
    if (succeeded < wanted && job.spec.successPolicy) return null;
    return { met: succeeded >= wanted, text: `${succeeded} of ${plural(wanted, 'pod')} succeeded` };
  },
};

export interface End {
  success: boolean;
  reason: string | null;
  grounds: Grounds | null;
}

/** The end that a Job has announced or reached. */
export function endOf(job: Job): End | null {
  const condition = holding(job, 'FailureTarget', 'SuccessCriteriaMet') ?? holding(job, 'Failed', 'Complete');
  if (!condition) return null;
  const success = condition.type === 'SuccessCriteriaMet' || condition.type === 'Complete';
  // Before 1.31, success had no reason.
  const reason = condition.reason || (success ? 'CompletionsReached' : null);
  const judge = reason !== null && isBuiltIn(job) && Object.hasOwn(GROUNDS, reason) ? GROUNDS[reason] : undefined;
  return { success, reason, grounds: judge?.(job, parseTime(condition.lastTransitionTime)) ?? null };
}

/** A finished pod is first listed as uncounted; a later write takes it off the list and raises the counter. */
function miscount({ before, after, consecutive }: JobChange, tally: PodCounter): Complaint {
  const from = before.status[tally] ?? 0;
  const to = after.status[tally] ?? 0;
  if (tally === 'succeeded' && isIndexed(after)) {
    const indexes = countIndexes(after.status.completedIndexes);
    return to !== indexes && `status.succeeded is ${to}, but completedIndexes holds ${indexes}`;
  }
  const listed = new Set(uncounted(after, tally));
  const left = uncounted(before, tally).filter((uid) => !listed.has(uid)).length;
  return (
    (consecutive ? to - from !== left : to - from < left) &&
    `status.${tally} went from ${from} to ${to} as ${plural(left, 'pod')} left its uncounted list`
  );
}

function groundlessEnd({ before, after, consecutive }: JobChange): Complaint {
  const end = endOf(after);
  // The limits can be edited, so an end is judged only under the spec in force when it was announced.
  if (!end || endOf(before) || !(consecutive || sameJson(before.spec, after.spec))) return false;
  if (uncounted(after, 'failed').length + uncounted(after, 'succeeded').length >= MOST_UNCOUNTED) return false;
  return end.grounds?.met === false && `the Job ended with ${end.reason}, but ${end.grounds.text}`;
}

/** Where a change is not what the built-in controller would have written. */
export function departures(change: JobChange): FailedCheck[] {
  const { before, after } = change;
  const tracked = before.status.uncountedTerminatedPods && after.status.uncountedTerminatedPods;
  if (!isBuiltIn(after) || !tracked) return [];
  const complaints = {
    'failed-count': miscount(change, 'failed'),
    'succeeded-count': miscount(change, 'succeeded'),
    'groundless-end': groundlessEnd(change),
  };
  return Object.entries(complaints).flatMap(([id, text]) => (text ? [{ id, text }] : []));
}
