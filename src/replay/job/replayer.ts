import { type Breach, type Frame, NO_CAPACITY, UNEVENTFUL } from '../../domain/frame.js';
import { seen } from '../../domain/kubernetes.js';
import type { Job } from '../../domain/objects.js';
import { type Observation, ofType } from '../../domain/observation.js';
import { type Range, UNKNOWN } from '../../domain/range.js';
import { refOf } from '../../domain/record.js';
import { departures } from '../../models/job/controller.js';
import { isBuiltIn } from '../../models/job/job.js';
import { violations } from '../../models/job/server-rules.js';
import { inferVersions } from '../../models/job/versions.js';
import { breachBy } from '../kubernetes/breaches.js';
import { order } from '../kubernetes/order.js';
import { responseSubjects } from '../kubernetes/responses.js';
import { type Transition, transitions } from '../kubernetes/transitions.js';
import type { Context, Replayer } from '../replayer.js';
import { progressOf, type Standing } from './progress.js';

export interface JobState {
  /** The last version known to have been stored. */
  stored: Job | null;
  /** With the attempts that count as stored. */
  standing: Standing | null;
  inferred: Range;
}

const START: JobState = { stored: null, standing: null, inferred: UNKNOWN };

export const jobReplayer: Replayer<JobState> = { related: responseSubjects, order, replay };

function* replay(
  ordered: readonly Observation[],
  context: Context,
  carried: JobState | null,
): Generator<Frame, JobState> {
  let { stored, standing, inferred } = carried ?? START;
  const writes = withDeletions(ordered, standing?.job ?? null);
  for (const transition of transitions(writes, 'Job', stored ? [stored] : [])) {
    const { observation } = transition;
    const { object: job, basis, verb } = observation.fact;
    const earlier = standing?.job.uid === job.uid ? standing : null;
    const shown = inferVersions(job, earlier ? inferred : UNKNOWN);
    const versions = context.kubernetesVersion ?? shown;
    const breaches = breachesOf(transition, versions);

    if (basis === 'stored') stored = job;
    if (basis !== 'refused') {
      inferred = shown;
      standing = {
        job,
        // A deletion proposes no new content: it shows what was stored.
        basis: verb === 'delete' ? 'stored' : basis,
        deleted: verb === 'delete' || job.deleting,
        lawful: (earlier?.lawful ?? true) && breaches.length === 0,
      };
    }
    yield {
      ...UNEVENTFUL,
      at: observation.at,
      ref: refOf(observation),
      controller: { name: isBuiltIn(job) ? 'job-controller' : String(job.spec.managedBy), versions },
      progress: standing && progressOf(standing),
      labels: job.labels,
      capacity: NO_CAPACITY,
      breaches,
      checked: true,
    };
  }
  return { stored, standing, inferred };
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

function breachesOf({ before, observation, consecutive }: Transition<Job>, versions: Range): Breach[] {
  const { object: after, basis, actor, subresource } = observation.fact;
  const byController = subresource === 'status' && actor?.endsWith(':job-controller');
  const cause = byController ? 'controller' : actor && isBuiltIn(after) ? 'external' : 'unknown';
  const breach = (rule: Breach['rule'], advice: string): ReturnType<typeof breachBy> =>
    breachBy({ actor, basis, ref: refOf(observation) }, rule, cause, advice);

  const illegal = violations(before, after, consecutive, versions);
  if (illegal.length) return illegal.map(breach('illegal-transition', 'Correct the client that made this write.'));
  if (!before || basis === 'refused') return [];
  return departures({ before, after, consecutive }).map(
    breach('inconsistent-status', "Look for a second writer of this Job's status."),
  );
}
