// The checks behind the status rules. Each says what is wrong, if anything is.
import { parseTime, secondsBetween } from '../../../core/time.js';
import { listed, plural } from '../../../core/words.js';
import type { Job } from '../../../kubernetes/objects.js';
import { overlap, parseIndexes } from './indexes.js';
import {
  type Complaint,
  type JobChange,
  type PodCounter,
  finished,
  holding,
  isIndexed,
  mayHaveBeenSuspended,
  uncounted,
} from './job.js';

const COUNTERS = ['active', 'ready', 'terminating', 'succeeded', 'failed'] as const;
const LASTING = ['Complete', 'Failed', 'FailureTarget', 'SuccessCriteriaMet'];
const ANNOUNCEMENTS = { Complete: 'SuccessCriteriaMet', Failed: 'FailureTarget' };

const allUncounted = (job: Job): string[] => [...uncounted(job, 'succeeded'), ...uncounted(job, 'failed')];

export function negativeCounter({ status }: Job): Complaint {
  const counter = COUNTERS.find((name) => (status[name] ?? 0) < 0);
  return counter && `status.${counter} is ${status[counter]}, below zero`;
}

export function badUncountedUid(job: Job): Complaint {
  const uids = allUncounted(job);
  if (uids.includes('')) return 'status.uncountedTerminatedPods holds an empty uid';
  return new Set(uids).size < uids.length && 'status.uncountedTerminatedPods lists a pod twice';
}

function fell({ before, after }: JobChange, tally: PodCounter): Complaint {
  const from = before.status[tally] ?? 0;
  const to = after.status[tally] ?? 0;
  return to < from && `status.${tally} fell from ${from} to ${to}`;
}

export const failedFell = (change: JobChange): Complaint => fell(change, 'failed');

/** An Indexed Job that is scaled down forgets the successes above its new size. */
export function succeededFell(change: JobChange): Complaint {
  const { before, after } = change;
  const { completions, parallelism } = after.spec;
  const elastic = isIndexed(after) && (completions === parallelism || completions !== before.spec.completions);
  return !elastic && fell(change, 'succeeded');
}

export function withdrawnCondition({ before, after }: JobChange): Complaint {
  const gone = LASTING.filter((type) => holding(before, type) && !holding(after, type));
  return gone.length > 0 && `${listed(gone)} stopped being True, which an end of a Job never does`;
}

export function bothEnds(job: Job): Complaint {
  const success = holding(job, 'Complete', 'SuccessCriteriaMet');
  const failure = holding(job, 'Failed', 'FailureTarget');
  return success && failure && `${success.type} and ${failure.type} are both True`;
}

export function badCompletionTime(job: Job): Complaint {
  const { startTime, completionTime } = job.status;
  if (!holding(job, 'Complete')) return completionTime && 'status.completionTime is set, but the Job is not Complete';
  if (!completionTime) return 'the Job is Complete with no status.completionTime';
  const took = secondsBetween(parseTime(startTime), parseTime(completionTime));
  return took < 0 && `status.completionTime ${completionTime} is before startTime ${startTime}`;
}

function moved({ before, after }: JobChange, field: 'startTime' | 'completionTime'): Complaint {
  const from = before.status[field];
  const to = after.status[field];
  const what = to ? `changed from ${from} to ${to}` : 'was removed';
  return from && parseTime(from) !== parseTime(to) && `status.${field} ${what}`;
}

export const movedCompletionTime = (change: JobChange): Complaint => moved(change, 'completionTime');

export function movedStartTime(change: JobChange): Complaint {
  if (mayHaveBeenSuspended(change) || holding(change.before, 'Suspended')) return false;
  const complaint = moved(change, 'startTime');
  return complaint && `${complaint} while the Job was not suspended`;
}

function finishedWith(job: Job, pods: number | undefined, adjective: string): Complaint {
  const end = finished(job);
  return end && pods !== undefined && pods > 0 && `the Job is ${end.type} with ${plural(pods, `${adjective} pod`)}`;
}

export function finishedWithWork(job: Job): Complaint {
  const { spec, status } = job;
  const end = finished(job);
  const neverHadToStart = spec.suspend && spec.completions === 0;
  return (
    finishedWith(job, status.active, 'active') ||
    finishedWith(job, allUncounted(job).length, 'uncounted') ||
    (end && !status.startTime && !neverHadToStart && `the Job is ${end.type} with no status.startTime`)
  );
}

export const finishedWhileTerminating = (job: Job): Complaint =>
  finishedWith(job, job.status.terminating, 'terminating');

export function badIndexes(job: Job): Complaint {
  const { spec, status } = job;
  if (status.completedIndexes && !isIndexed(job)) return 'status.completedIndexes is set, but the Job is not Indexed';
  if (status.failedIndexes !== undefined && spec.backoffLimitPerIndex === undefined)
    return 'status.failedIndexes is set, but the Job has no backoffLimitPerIndex';
  const completed = parseIndexes(status.completedIndexes);
  const failed = parseIndexes(status.failedIndexes);
  if (!completed || !failed) return `status.${completed ? 'failed' : 'completed'}Indexes is not an ascending list`;
  return overlap(completed, failed) && 'an index is both completed and failed';
}

/** Only as a list is written: after a scale-down, the old list stands until the controller trims it. */
export function indexOutOfRange({ before, after, consecutive }: JobChange): Complaint {
  const { completions = Infinity } = after.spec;
  if (!consecutive && completions !== before.spec.completions) return false;
  const field = (['completedIndexes', 'failedIndexes'] as const).find((name) => {
    const highest = parseIndexes(after.status[name])?.at(-1)?.max ?? -1;
    return after.status[name] !== before.status[name] && highest >= completions;
  });
  return field && `status.${field} goes beyond the Job's ${plural(completions, 'completion')}`;
}

export function unannouncedEnd(job: Job): Complaint {
  const missing = Object.entries(ANNOUNCEMENTS).find(([end, first]) => holding(job, end) && !holding(job, first));
  return missing && `the Job is ${missing[0]} without ${missing[1]}`;
}

export function readyAboveActive({ status: { ready = 0, active = 0 } }: Job): Complaint {
  return ready > 0 && ready > active && `status.ready (${ready}) is above status.active (${active})`;
}
