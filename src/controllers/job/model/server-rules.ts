// What a Job may be, and how it may change. From 1.32 the API server refuses whatever breaks the status rules;
// in earlier releases most of them hold because the controller keeps them.
import * as spec from './spec-checks.js';
import * as status from './status-checks.js';
import type { FailedCheck } from '../../../core/failed-check.js';
import type { Range } from '../../../core/range.js';
import { releases } from '../../../core/release.js';
import type { Job } from '../../../kubernetes/objects.js';
import type { Complaint, JobChange } from './job.js';

interface ServerRule {
  id: string;
  holds: Range;
  state?: (job: Job) => Complaint;
  change?: (change: JobChange) => Complaint;
}

const ALWAYS = releases(null);
/** Earlier, the counters could be taken from the pods that still existed. */
const TRACKING = releases('1.26');
const ANNOUNCED_ENDS = releases('1.31');

const RULES: readonly ServerRule[] = [
  { id: 'negative-counter', holds: ALWAYS, state: status.negativeCounter },
  { id: 'uncounted-uids', holds: ALWAYS, state: status.badUncountedUid },
  { id: 'failed-fell', holds: TRACKING, change: status.failedFell },
  { id: 'succeeded-fell', holds: TRACKING, change: status.succeededFell },
  { id: 'condition-withdrawn', holds: ALWAYS, change: status.withdrawnCondition },
  { id: 'both-ends', holds: ALWAYS, state: status.bothEnds },
  { id: 'completion-time', holds: ALWAYS, state: status.badCompletionTime, change: status.movedCompletionTime },
  { id: 'finished-with-work', holds: TRACKING, state: status.finishedWithWork },
  { id: 'start-time', holds: ALWAYS, change: status.movedStartTime },
  { id: 'indexes', holds: ALWAYS, state: status.badIndexes, change: status.indexOutOfRange },
  { id: 'unannounced-end', holds: ANNOUNCED_ENDS, state: status.unannouncedEnd },
  { id: 'finished-while-terminating', holds: ANNOUNCED_ENDS, state: status.finishedWhileTerminating },
  { id: 'ready-above-active', holds: ANNOUNCED_ENDS, state: status.readyAboveActive },
  { id: 'immutable-spec', holds: ALWAYS, change: spec.changedImmutable },
  { id: 'completions', holds: ALWAYS, change: spec.changedCompletions },
  { id: 'template', holds: ALWAYS, change: spec.changedTemplate },
  // Later releases can let resources change, and a Job that has run be edited once it is suspended again.
  { id: 'suspended-template', holds: releases(null, '1.34'), change: spec.changedSuspendedTemplate },
];

/** The rules that `after` breaks, among those that hold in every one of `versions`. */
export function serverChecks(before: Job | null, after: Job, consecutive: boolean, versions: Range): FailedCheck[] {
  return RULES.flatMap(({ id, holds, state, change }) => {
    if (versions.min < holds.min || versions.max > holds.max) return [];
    // A state is blamed on the write that brought it about. One that is there from the start may date from a
    // release before the rule.
    const brought = before ? !state?.(before) : holds.min === 0;
    const text = (before && change?.({ before, after, consecutive })) || (brought && state?.(after));
    return text ? [{ id, text }] : [];
  });
}
