// A Job's pods are not replayed. They only tell what holds it up when the records end.
import type { SeenBlocker } from '../../core/frame.js';
import { type Observation, ofType, subjectOf } from '../../core/observation.js';
import { refOf } from '../../core/record.js';
import { blockerContextOf, findBlocker } from '../../kubernetes/blockers.js';
import { JOB_PODS } from '../../kubernetes/facts.js';
import type { Job, Pod } from '../../kubernetes/objects.js';
import { isLive } from '../../kubernetes/pod-tracker.js';
import { keyOf } from '../../kubernetes/writes.js';

/** The subject of its pods, and those of their Events. */
export const podSubjects = (own: readonly Observation[]): string[] =>
  own.filter(ofType('object')).map(
    ({
      fact: {
        object: { kind, namespace, name },
      },
    }) => subjectOf(kind === 'Job' ? JOB_PODS : kind, namespace, name),
  );

export function blockerOfJob(job: Job, ordered: readonly Observation[]): SeenBlocker | null {
  const context = blockerContextOf(ordered);
  const pods = new Map<string, Pod>();
  for (const observation of ordered.filter(ofType('object'))) {
    const { object, verb, basis } = observation.fact;
    if (object.kind !== 'Pod' || basis === 'refused') continue;
    context.places.set(keyOf(object), { ref: refOf(observation), at: observation.at });
    if (verb === 'delete' || object.deleting) pods.delete(object.name);
    else pods.set(object.name, object);
  }

  // A pod that failed is retried, so it holds the Job up only if no other is at work.
  const isIdle = !job.status.active;
  const unready = [...pods.values()].filter((pod) => !pod.ready && (isLive(pod) || (isIdle && pod.phase === 'Failed')));
  const shortages =
    isIdle && !pods.size && !job.spec.suspend
      ? [{ owner: job, lacking: job.spec.parallelism ?? 1, failure: null }]
      : [];
  return findBlocker(unready, shortages, new Map(), context);
}
