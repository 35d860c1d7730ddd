import { resource } from '../../core/controller.js';
import { plural } from '../../core/words.js';
import { type PodController, type PodOwnerSnapshot, podByPod } from '../../kubernetes/apps/pod-by-pod.js';
import { failedAmong, isFinished } from '../../kubernetes/apps/server-rules.js';
import {
  LONG_DONE,
  NOT_TAKEN_UP,
  type UpdateStatus,
  isFirstSight,
  isTakenUp,
  isUnannounced,
  knownSettings,
} from '../../kubernetes/apps/updates.js';
import { byPodController } from '../../kubernetes/losses.js';
import type { Pod, StatefulSet } from '../../kubernetes/objects.js';
import { indexOf, settingsOf } from './settings.js';

/** Releases before 1.22 count only ready pods. */
const stated = ({ status }: StatefulSet): number => status.availableReplicas ?? status.readyReplicas ?? 0;

const isOnDelete = ({ spec }: StatefulSet): boolean => spec.updateStrategy?.type === 'OnDelete';

/** The controller deletes the first pod before its status names the new revision. */
const isOutdated = ({ hash }: Pod, { workload, update }: PodOwnerSnapshot<StatefulSet>): boolean =>
  isUnannounced(update, workload) || hash !== workload.status.updateRevision;

const controller: PodController<StatefulSet> = {
  stated,
  sizes: settingsOf,
  isOutdated,

  motive(pod, snapshot) {
    const { workload, pods } = snapshot;
    const { replicas, held } = settingsOf(workload);
    const index = indexOf(pod, workload);
    if (index < 0 || index >= replicas) return 'surplus';
    const isNext = !pod.ready || !pods.some((other) => indexOf(other, workload) > index && isOutdated(other, snapshot));
    return index >= held && isOutdated(pod, snapshot) && isNext ? 'update' : null;
  },

  failedChecks(write, snapshot) {
    const { workload, update } = snapshot;
    const { after: pod, verb } = write;
    if (verb !== 'delete' || !byPodController(write) || isFinished(pod) || !isTakenUp(update, workload)) return [];
    const index = indexOf(pod, workload);
    const { held } = settingsOf(workload);
    const guard = isOnDelete(workload) ? 'the strategy is OnDelete' : `it is below the partition of ${held}`;
    return failedAmong({
      'held-pod-replaced':
        index >= 0 &&
        index < held &&
        isOutdated(pod, snapshot) &&
        `${pod.name} is deleted for an update, though ${guard}`,
    });
  },

  standing(snapshot) {
    const { workload, update } = snapshot;
    return {
      revision: isTakenUp(update, workload) ? (workload.status.updateRevision?.split('-').at(-1) ?? null) : null,
      strategy: isOnDelete(workload) ? null : 'rolling',
      settings: knownSettings(settingsOf(workload), workload.spec.updateStrategy?.rollingUpdate),
      ...outcomeOf(snapshot),
    };
  },
};

function outcomeOf({
  workload,
  update,
  trouble,
}: PodOwnerSnapshot<StatefulSet>): Pick<UpdateStatus, 'outcome' | 'reason' | 'partitioned'> {
  if (!isTakenUp(update, workload)) return NOT_TAKEN_UP;
  const { replicas, held } = settingsOf(workload);
  const { updatedReplicas = 0, currentRevision, updateRevision } = workload.status;
  const available = stated(workload);
  const updated = `${updatedReplicas} of ${plural(replicas, 'pod')} updated`;
  const complete = updatedReplicas >= replicas && available >= replicas;
  if (isFirstSight(update) && (complete || (available > 0 && currentRevision === updateRevision))) return LONG_DONE;
  if (complete) return { outcome: 'completed', reason: `${updated} and available.` };
  if (available < replicas || updatedReplicas < replicas - held)
    return { outcome: 'in-progress', reason: `${updated}, and ${available} available${trouble}.` };
  const rest = isOnDelete(workload)
    ? 'under OnDelete the rest wait for someone to delete them'
    : `the partition of ${held} holds the rest back`;
  return { outcome: 'paused', partitioned: true, reason: `${updated}; ${rest}.` };
}

export const statefulSetController = podByPod(
  resource('apps/v1', 'StatefulSet', 'statefulsets', 'workload'),
  () => controller,
);
