import { type ReplayContext, type WorkloadController, resource } from '../../core/controller.js';
import { type Frame, type Violation, createFrame, frameAfter } from '../../core/frame.js';
import { type Observation, ofType } from '../../core/observation.js';
import { type Range, UNKNOWN } from '../../core/range.js';
import { refOf } from '../../core/record.js';
import { later } from '../../core/time.js';
import { seen } from '../../kubernetes/facts.js';
import type { Job } from '../../kubernetes/objects.js';
import { order } from '../../kubernetes/order/order.js';
import { responseSubjects } from '../../kubernetes/order/responses.js';
import { PODS } from '../../kubernetes/resources.js';
import { type Transition, transitions } from '../../kubernetes/transitions.js';
import { violationBy } from '../../kubernetes/violations.js';
import { departures } from './model/accounting.js';
import { isBuiltIn } from './model/job.js';
import { serverChecks } from './model/server-rules.js';
import { inferVersions } from './model/versions.js';
import { blockerOfJob, podSubjects } from './pods.js';
import { type LatestJob, progressOf } from './progress.js';

export interface JobState {
  /** The last version known to have been stored. */
  stored: Job | null;
  /** With the attempts that count as stored. */
  latest: LatestJob | null;
  inferred: Range;
}

export const jobController: WorkloadController<JobState> = {
  kind: 'Job',
  resources: [resource('batch/v1', 'Job', 'jobs', 'workload'), PODS],
  releaseOption: 'kubernetesVersion',
  // A Job may be the probe of an analysis, which only its owner shows.
  needsObject: true,
  related: (own) => [...responseSubjects(own), ...podSubjects(own)],
  order,
  init: () => ({ stored: null, latest: null, inferred: UNKNOWN }),
  replay,
};

function replay(
  state: JobState,
  window: readonly Observation[],
  { workload, release }: ReplayContext,
  emit: (frame: Frame) => void,
): void {
  const writes = withDeletions(
    window.filter(({ subject }) => subject === workload),
    state.latest?.job ?? null,
  );
  let last: Frame | undefined;
  for (const transition of transitions(writes, 'Job', state.stored ? [state.stored] : [])) {
    const { observation } = transition;
    const { object: job, basis, verb } = observation.fact;
    const earlier = state.latest?.job.uid === job.uid ? state.latest : null;
    const shown = inferVersions(job, earlier ? state.inferred : UNKNOWN);
    const versions = release ?? shown;
    const violations = violationsOf(transition, versions);

    if (basis === 'stored') state.stored = job;
    if (basis !== 'refused') {
      state.inferred = shown;
      state.latest = {
        job,
        // A deletion proposes no new content: it shows what was stored.
        basis: verb === 'delete' ? 'stored' : basis,
        deleted: verb === 'delete' || job.deleting,
      };
    }
    last = createFrame({
      at: observation.at,
      ref: refOf(observation),
      controller: { name: isBuiltIn(job) ? 'job-controller' : String(job.spec.managedBy), versions },
      progress: state.latest && progressOf(state.latest),
      labels: job.labels,
      violations,
      checked: true,
    });
    emit(last);
  }
  const blocker =
    state.latest && last?.progress?.outcome !== 'completed' ? blockerOfJob(state.latest.job, window) : null;
  if (last && blocker) emit(frameAfter(last, { at: later(last.at, blocker.at), ref: blocker.ref, blocker }));
}

/** The answer to a deletion may be a bare Status, which stands for the Job as it last was. */
function withDeletions(ordered: readonly Observation[], last: Job | null): Observation[] {
  return ordered.filter(ofType('object', 'request')).flatMap((observation) => {
    const { fact } = observation;
    if (fact.type === 'object') {
      if (fact.basis !== 'refused' && fact.object.kind === 'Job') last = fact.object;
      return observation;
    }
    const { action, basis, actor, timed } = fact;
    if (action !== 'delete' || !last) return [];
    return { ...observation, fact: { ...seen(last, null), verb: 'delete' as const, basis, actor, timed } };
  });
}

function violationsOf({ before, observation, consecutive }: Transition<Job>, versions: Range): Violation[] {
  const { object: after, basis, actor, subresource } = observation.fact;
  const byController = subresource === 'status' && actor?.endsWith(':job-controller');
  const outsider = actor && isBuiltIn(after) ? 'external' : 'unknown';
  const cause = byController ? 'controller' : outsider;
  const violation = (rule: Violation['rule'], advice: string): ReturnType<typeof violationBy> =>
    violationBy({ actor, basis, ref: refOf(observation) }, rule, cause, advice);

  const illegal = serverChecks(before, after, consecutive, versions);
  if (illegal.length) return illegal.map(violation('illegal-transition', 'Correct the client that made this write.'));
  if (!before || basis === 'refused') return [];
  return departures({ before, after, consecutive }).map(
    violation('inconsistent-status', "Look for a second writer of this Job's status."),
  );
}
