// Statuses that the facts beside them contradict.
import { conditionOf } from '../../../kubernetes/conditions.js';
import type { RolloutStatus } from '../rollout.js';
import { isFullyPromoted, progressReason, stableHash } from '../status.js';

export interface StatusChange {
  before: RolloutStatus;
  after: RolloutStatus;
  /** `spec.paused`. */
  paused: boolean;
  /** All replicas were available just before. */
  wasFull: boolean;
  /** An old ReplicaSet waits for its scale-down deadline. */
  inDelay: boolean;
}

const timesOut = ({ before, after }: StatusChange): boolean =>
  progressReason(after) === 'ProgressDeadlineExceeded' && progressReason(before) !== 'ProgressDeadlineExceeded';

const turnedTogether = (status: RolloutStatus): boolean =>
  conditionOf(status, 'Available')?.lastTransitionTime === conditionOf(status, 'Progressing')?.lastTransitionTime;

/** Each says what is wrong with a new status, or nothing. */
export const CONTRADICTIONS: Record<string, (change: StatusChange) => string | false> = {
  'deadline-passes-at-rest': (change) =>
    timesOut(change) &&
    (change.wasFull || turnedTogether(change.after)) &&
    isFullyPromoted(change.before) &&
    isFullyPromoted(change.after) &&
    [undefined, 'NewReplicaSetAvailable'].includes(progressReason(change.before)) &&
    'It went from healthy straight to ProgressDeadlineExceeded: the deadline ran from the end of the last update, not from the loss of a pod.',

  'deadline-passes-in-delay': (change) =>
    timesOut(change) &&
    change.inDelay &&
    change.wasFull &&
    isFullyPromoted(change.after) &&
    'It turned Degraded with ProgressDeadlineExceeded after its update had finished, while the old pods only waited out their scale-down delay.',

  'deadline-passes-in-pause': (change) =>
    timesOut(change) &&
    (change.paused || Boolean(change.before.pauseConditions?.length && change.after.pauseConditions?.length)) &&
    'It turned Degraded with ProgressDeadlineExceeded while it was paused, when no progress is due.',

  'healthy-before-promotion': ({ before, after }) =>
    after.phase === 'Healthy' &&
    before.phase === 'Progressing' &&
    [after.currentPodHash, stableHash(after)].every(Boolean) &&
    before.currentPodHash === after.currentPodHash &&
    !isFullyPromoted(after) &&
    after.updatedReplicas === 0 &&
    'Its phase became Healthy although the current revision has no pod and is not the stable one.',

  'negative-counter': ({ after: { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } }) =>
    Math.min(replicas, updatedReplicas, availableReplicas) < 0 && 'A counter of pods in its status is below 0.',
};
