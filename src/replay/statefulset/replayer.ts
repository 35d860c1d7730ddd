import type { Pod, StatefulSet } from '../../domain/objects.js';
import { plural } from '../../domain/words.js';
import { isFinished, violationsAmong } from '../../models/apps/rules.js';
import { indexOf, settingsOf } from '../../models/statefulset/settings.js';
import { troubleOf } from '../apps/frames.js';
import {
  LONG_DONE,
  NOT_TAKEN_UP,
  type Standing,
  isFirstSight,
  isTakenUp,
  isUnannounced,
  knownSettings,
} from '../apps/leg.js';
import { type PodController, type Scene, podByPod } from '../apps/pod-by-pod.js';
import { byPodController } from '../kubernetes/losses.js';

/** Releases before 1.22 count only ready pods. */
const stated = ({ status }: StatefulSet): number => status.availableReplicas ?? status.readyReplicas ?? 0;

const isOnDelete = ({ spec }: StatefulSet): boolean => spec.updateStrategy?.type === 'OnDelete';

/** The controller deletes the first pod before its status names the new revision. */
const isOutdated = ({ hash }: Pod, { workload, leg }: Scene<StatefulSet>): boolean =>
  isUnannounced(leg, workload) || hash !== workload.status.updateRevision;

const controller: PodController<StatefulSet> = {
  stated,
  sizes: settingsOf,
  isOutdated,

  motive(pod, scene) {
    const { workload, pods } = scene;
    const { replicas, held } = settingsOf(workload);
    const index = indexOf(pod, workload);
    if (index < 0 || index >= replicas) return 'surplus';
    const isNext = !pod.ready || !pods.some((other) => indexOf(other, workload) > index && isOutdated(other, scene));
    return index >= held && isOutdated(pod, scene) && isNext ? 'update' : null;
  },

  violations(write, scene) {
    const { workload, leg } = scene;
    const { after: pod, verb } = write;
    if (verb !== 'delete' || !byPodController(write) || isFinished(pod) || !isTakenUp(leg, workload)) return [];
    const [index, { held }] = [indexOf(pod, workload), settingsOf(workload)];
    const guard = isOnDelete(workload) ? 'the strategy is OnDelete' : `it is below the partition of ${held}`;
    return violationsAmong({
      'held-pod-replaced':
        index >= 0 && index < held && isOutdated(pod, scene) && `${pod.name} is deleted for an update, though ${guard}`,
    });
  },

  standing(scene) {
    const { workload, leg } = scene;
    return {
      revision: isTakenUp(leg, workload) ? (workload.status.updateRevision?.split('-').at(-1) ?? null) : null,
      strategy: isOnDelete(workload) ? null : 'rolling',
      settings: knownSettings(settingsOf(workload), workload.spec.updateStrategy?.rollingUpdate),
      ...outcomeOf(scene),
    };
  },
};

function outcomeOf({ workload, leg, pods }: Scene<StatefulSet>): Pick<Standing, 'outcome' | 'reason'> {
  if (!isTakenUp(leg, workload)) return NOT_TAKEN_UP;
  const { replicas, held } = settingsOf(workload);
  const { updatedReplicas = 0, currentRevision, updateRevision } = workload.status;
  const available = stated(workload);
  const updated = `${updatedReplicas} of ${plural(replicas, 'pod')} updated`;
  const complete = updatedReplicas >= replicas && available >= replicas;
  if (isFirstSight(leg) && (complete || (available > 0 && currentRevision === updateRevision))) return LONG_DONE;
  if (complete) return { outcome: 'completed', reason: `${updated} and available.` };
  if (available < replicas || updatedReplicas < replicas - held)
    return { outcome: 'in-progress', reason: `${updated}, and ${available} available${troubleOf(pods)}.` };
  const rest = isOnDelete(workload)
    ? 'under OnDelete the rest wait for someone to delete them'
    : `the partition of ${held} holds the rest back`;
  return { outcome: 'in-progress', reason: `${updated}; ${rest}.` };
}

export const statefulSetReplayer = podByPod(() => controller);
