// Plain readings of a Job.
import { valueAt } from '../../../core/json-patch.js';
import type { Condition } from '../../../kubernetes/conditions.js';
import type { Job } from '../../../kubernetes/objects.js';

/** A version of a Job, beside the last one known to have been stored. */
export interface JobChange {
  before: Job;
  after: Job;
  /** No other write can lie between the two. */
  consecutive: boolean;
}

/** What is wrong, as a clause: `failed fell from 2 to 1`. Falsy if nothing is. */
export type Complaint = string | false | undefined;

export type PodCounter = 'succeeded' | 'failed';

/** The first of these conditions that is True. */
export const holding = ({ status }: Job, ...types: string[]): Condition | undefined =>
  status.conditions?.find((condition) => condition.status === 'True' && types.includes(condition.type));

export const finished = (job: Job): Condition | undefined => holding(job, 'Complete', 'Failed');

export const isIndexed = ({ spec }: Job): boolean => spec.completionMode === 'Indexed';

/** Another controller is bound by the API server's rules alone. */
export const isBuiltIn = ({ spec }: Job): boolean =>
  spec.managedBy === undefined || spec.managedBy === 'kubernetes.io/job-controller';

export const uncounted = ({ status }: Job, tally: PodCounter): string[] =>
  status.uncountedTerminatedPods?.[tally] ?? [];

/** The pods known to have ended so, whether or not the counter has them yet. */
export const total = (job: Job, tally: PodCounter): number => (job.status[tally] ?? 0) + uncounted(job, tally).length;

export const backoffLimit = ({ spec }: Job): number =>
  spec.backoffLimit ?? (spec.backoffLimitPerIndex === undefined ? 6 : 2 ** 31 - 1);

export const restartsInPlace = ({ spec }: Job): boolean =>
  valueAt(spec.template, ['spec', 'restartPolicy']) === 'OnFailure';

/** Between versions that are not consecutive, a suspension may have come and gone; its condition stays behind. */
export const mayHaveBeenSuspended = ({ before, after, consecutive }: JobChange): boolean =>
  Boolean(before.spec.suspend) ||
  (!consecutive && (after.spec.suspend || (after.status.conditions ?? []).some(({ type }) => type === 'Suspended')));
