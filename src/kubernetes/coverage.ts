// Whether the record shows all that the controller read. An audit log that begins in mid-life does not, at first.
import { sum, uniqueBy } from '../core/collections.js';
import { type Observation, ofType } from '../core/observation.js';
import type { WriteStep } from './apply-writes.js';
import type { WorkloadObject } from './objects.js';

/** Give it each step. It is true from the first at which the ReplicaSets seen so far add up to the status. */
export function trackCoverage(
  ordered: readonly Observation[],
  whole: boolean,
): (step: WriteStep<WorkloadObject & { status: { replicas?: number } }>) => boolean {
  const versions = ordered
    .filter(ofType('object'))
    .filter(({ fact }) => fact.object.kind === 'ReplicaSet' && fact.basis !== 'refused');
  // Until its first write, such a ReplicaSet's state is only a guess from that write.
  const guessed = new Set(
    uniqueBy(versions, ({ fact }) => fact.object.name).flatMap(({ fact }) =>
      fact.verb === 'seen' ? [] : fact.object.name,
    ),
  );
  return ({ write, workload, tracker, lacksSizes }) => {
    whole &&= !lacksSizes;
    if (lacksSizes) return false;
    if (whole || write.basis === 'refused') return whole;
    if (write.after.kind === 'ReplicaSet') guessed.delete(write.after.name);
    const sets = [...tracker.replicaSets.values()];
    whole =
      workload !== null &&
      sets.every(({ name }) => !guessed.has(name)) &&
      sum(sets, ({ pods }) => pods) === (workload.status.replicas ?? 0);
    return whole;
  };
}
