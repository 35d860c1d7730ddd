// How available pods went, as the API's records show it.
import type { Loss } from '../core/frame.js';
import { plural } from '../core/words.js';
import type { Pod } from './objects.js';
import type { PodTracker } from './pod-tracker.js';
import { type Write, isWriteOf } from './writes.js';

/** The built-in controllers that delete pods for a workload, under their own accounts or the manager's. */
const POD_CONTROLLERS =
  /^system:(kube-controller-manager|serviceaccount:kube-system:(replicaset|statefulset|daemon-set)-controller)$/;

/** Whether a removal was by a built-in controller; null where the record names nobody. */
export function byPodController({ actor, verb }: Write<Pod>): boolean | null {
  if (verb === 'evict') return false;
  return actor === null ? null : POD_CONTROLLERS.test(actor);
}

/** The pod went because its ReplicaSet was cut. Ask once the tracker has taken the write. */
export function wasScaledAway(write: Write<Pod>, tracker: PodTracker): boolean {
  const { after: pod, verb } = write;
  const replicaSet = tracker.replicaSets.get(pod.hash ?? '');
  if (verb !== 'delete' || pod.disruption) return false;
  return (
    byPodController(write) ?? (replicaSet !== undefined && tracker.podsOf(replicaSet.hash).length >= replicaSet.size)
  );
}

function howLost({ after: pod, verb }: Write<Pod>): 'evicted' | 'deleted' | 'crashed' | 'unready' {
  if (verb === 'evict' || pod.disruption) return 'evicted';
  if (verb === 'delete') return 'deleted';
  return pod.crashed || pod.phase === 'Failed' ? 'crashed' : 'unready';
}

/** A loss that is not the controller's doing. `left` is how many pods are available after it. */
export function outsideLoss(write: Write, pods: number, left: number): Loss {
  const { ref, at } = write;
  if (!isWriteOf(write, 'Pod')) {
    // A workload's status does not even show whether a ReplicaSet was cut.
    const cause = write.after.kind === 'ReplicaSet' ? 'external' : 'unknown';
    return {
      pods,
      cause,
      how: 'unknown',
      text: `${plural(pods, 'pod')} no longer available: leaves ${left}`,
      actor: null,
      ref,
      at,
    };
  }
  const { after: pod, verb } = write;
  const removed = verb === 'delete' || verb === 'evict';
  const how = howLost(write);
  const actor = removed ? write.actor : null;
  const what = { evicted: 'is evicted', deleted: 'is deleted', crashed: 'crashes', unready: 'turns unready' }[how];
  const reason = pod.disruption ? ` (${pod.disruption})` : '';
  const by = actor ? ` by ${actor}` : reason;
  return { pods, cause: 'external', how, text: `${pod.name} ${what}${by}: leaves ${left}`, actor, ref, at };
}
