// Which Kubernetes releases can have written a Job, with the default feature gates.
import { valueAt } from '../../../core/json-patch.js';
import { type Range, UNKNOWN, intersect } from '../../../core/range.js';
import { releases } from '../../../core/release.js';
import type { Job } from '../../../kubernetes/objects.js';
import { holding, isBuiltIn } from './job.js';

const JOB_NAME = 'batch.kubernetes.io/job-name';

/** Each release, and what first appears with it. */
const SIGNS: Record<string, (job: Job) => unknown[]> = {
  '1.22': ({ spec, status }) => [spec.suspend, spec.completionMode, status.uncountedTerminatedPods],
  '1.24': ({ status }) => [status.ready],
  '1.26': ({ spec }) => [spec.podFailurePolicy],
  '1.27': ({ spec }) => [valueAt(spec.template, ['metadata', 'labels', JOB_NAME])],
  '1.29': ({ spec, status }) => [spec.podReplacementPolicy, spec.backoffLimitPerIndex, status.terminating],
  '1.31': (job) => [job.spec.successPolicy, holding(job, 'SuccessCriteriaMet'), announcedFailure(job)],
  '1.32': ({ spec }) => [spec.managedBy],
};

/** Before 1.31, only a pod failure policy announced a failure. */
function announcedFailure(job: Job): string | undefined {
  const reason = holding(job, 'FailureTarget')?.reason;
  return reason === 'PodFailurePolicy' ? undefined : reason;
}

/** What the controller leaves out shows that it is old. */
function newestPossible(job: Job): Range {
  const { ready, terminating } = job.status;
  if (!isBuiltIn(job)) return UNKNOWN;
  if (ready !== undefined && terminating === undefined) return releases(null, '1.28');
  const unannounced = holding(job, 'Complete', 'Failed') && !holding(job, 'SuccessCriteriaMet', 'FailureTarget');
  return unannounced ? releases(null, '1.30') : UNKNOWN;
}

/** A cluster can be upgraded under a running Job, so of the `earlier` range only the lower end still holds. */
export function inferVersions(job: Job, earlier: Range = UNKNOWN): Range {
  const shown = Object.entries(SIGNS).findLast(([, tags]) => tags(job).some((sign) => sign !== undefined));
  const since = { min: Math.max(earlier.min, releases(shown?.[0] ?? null).min), max: Infinity };
  return intersect(since, newestPossible(job)) ?? since;
}
