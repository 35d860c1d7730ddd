// A Job's one run, told as an update.
import { NO_SETTINGS, type UpdateProgress } from '../../core/frame.js';
import { exactly } from '../../core/range.js';
import type { Basis } from '../../core/record.js';
import { parseTime } from '../../core/time.js';
import { plural } from '../../core/words.js';
import type { Job } from '../../kubernetes/objects.js';
import { type End, endOf } from './model/accounting.js';
import { finished, holding, total } from './model/job.js';

/** A Job as the record last shows it. */
export interface LatestJob {
  job: Job;
  /** Of the write that brought it here. */
  basis: Basis;
  deleted: boolean;
}

export function progressOf(standing: LatestJob): UpdateProgress {
  const { job, deleted } = standing;
  const { parallelism } = job.spec;
  const end = finished(job);
  return {
    key: job.uid ?? job.name,
    revision: null,
    strategy: 'job',
    ...outcomeOf(standing),
    settled: end !== undefined || deleted,
    settings: {
      ...NO_SETTINGS,
      replicas: { ...exactly(parallelism ?? 1), source: parallelism === undefined ? 'default' : 'given' },
    },
    startedAt: parseTime(job.status.startTime) ?? job.createdAt ?? undefined,
    endedAt: (end && parseTime(job.status.completionTime ?? end.lastTransitionTime)) ?? undefined,
  };
}

function outcomeOf({ job, basis, deleted }: LatestJob): Pick<UpdateProgress, 'outcome' | 'reason'> {
  const end = endOf(job);
  const last = finished(job);
  if (end && last) {
    const failed = last.type === 'Failed';
    const doubt = basis === 'attempted' ? '; the record does not show whether that write was admitted' : '';
    return { outcome: failed ? 'failed' : 'completed', reason: describe(end) + doubt };
  }
  if (deleted) return { outcome: 'aborted', reason: 'the Job was deleted before it finished' };
  if (end) return { outcome: 'in-progress', reason: `${describe(end)}; waiting for its pods to go` };
  if (job.spec.suspend || holding(job, 'Suspended')) return { outcome: 'paused', reason: 'the Job is suspended' };
  const active = plural(job.status.active ?? 0, 'active pod');
  return {
    outcome: 'in-progress',
    reason: `${active}, ${total(job, 'succeeded')} succeeded, ${total(job, 'failed')} failed`,
  };
}

const describe = ({ reason, grounds }: End): string =>
  `${reason ?? 'no reason is given'}${grounds ? ` (${grounds.text})` : ''}`;
