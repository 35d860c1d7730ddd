import { resource } from '../../core/controller.js';
import { compareTimes } from '../../core/time.js';
import { plural } from '../../core/words.js';
import { type PodOwnerSnapshot, podByPod } from '../../kubernetes/apps/pod-by-pod.js';
import { failedAmong } from '../../kubernetes/apps/server-rules.js';
import {
  LONG_DONE,
  NOT_TAKEN_UP,
  type UpdateStatus,
  isFirstSight,
  isTakenUp,
  isUnannounced,
  knownSettings,
} from '../../kubernetes/apps/updates.js';
import type { DaemonSet, Pod } from '../../kubernetes/objects.js';
import { trackNodes } from './nodes.js';
import { budgetsOf, surgingNodes } from './settings.js';

const isOnDelete = ({ spec }: DaemonSet): boolean => spec.updateStrategy?.type === 'OnDelete';

/** The status names no revision; but once any pod is up to date, the youngest is. */
function isOutdated(pod: Pod, { workload, update, pods }: PodOwnerSnapshot<DaemonSet>): boolean {
  if (isUnannounced(update, workload) || !workload.status.updatedNumberScheduled) return true;
  return pod.hash !== pods.reduce((a, b) => (compareTimes(b.createdAt, a.createdAt) > 0 ? b : a), pod).hash;
}

function outcomeOf({
  workload,
  update,
  trouble,
}: PodOwnerSnapshot<DaemonSet>): Pick<UpdateStatus, 'outcome' | 'reason' | 'partitioned'> {
  if (!isTakenUp(update, workload)) return NOT_TAKEN_UP;
  const { desiredNumberScheduled: nodes = 0, updatedNumberScheduled = 0, numberAvailable = 0 } = workload.status;
  const updated = `${updatedNumberScheduled} of ${plural(nodes, 'node')} updated`;
  if (updatedNumberScheduled >= nodes && numberAvailable >= nodes)
    return isFirstSight(update) ? LONG_DONE : { outcome: 'completed', reason: `${updated} and available.` };
  if (isOnDelete(workload) && numberAvailable >= nodes)
    return {
      outcome: 'paused',
      partitioned: true,
      reason: `${updated}; under OnDelete the rest wait for someone to delete their pods.`,
    };
  return { outcome: 'in-progress', reason: `${updated}, and ${numberAvailable} available${trouble}.` };
}

/** Budgets are shares of all the nodes that the controller counted, whether or not some are leaving. */
const settingsOf = (workload: DaemonSet): ReturnType<typeof budgetsOf> & { replicas: number } => {
  const replicas = workload.status.desiredNumberScheduled ?? 0;
  return { replicas, ...budgetsOf(workload, replicas) };
};

const DAEMON_SETS = resource('apps/v1', 'DaemonSet', 'daemonsets', 'workload');

export const daemonSetController = podByPod<DaemonSet>(DAEMON_SETS, (ordered) => {
  const nodes = trackNodes(ordered);
  return {
    stated: ({ status }) => status.numberAvailable ?? 0,
    see: (step) => nodes.see(step),
    isOutdated,

    sizes(workload) {
      const { maxSurge, maxUnavailable } = settingsOf(workload);
      const replicas = nodes.staying(workload);
      return { replicas, maxSurge, maxUnavailable: Math.min(replicas, maxUnavailable) };
    },

    motive(pod, snapshot) {
      const { workload } = snapshot;
      if (nodes.staying(workload) < settingsOf(workload).replicas) return 'surplus';
      return !isOnDelete(workload) && isOutdated(pod, snapshot) ? 'update' : null;
    },

    failedChecks({ before, after: { node }, verb }, { workload, update, pods }) {
      const lands = node !== null && (verb === 'create' || before?.node === null);
      const surging = lands && isTakenUp(update, workload) ? surgingNodes(workload, pods) : [];
      const { maxSurge } = settingsOf(workload);
      return failedAmong({
        'surge-budget':
          surging.length > maxSurge &&
          surging.some((each) => each === node) &&
          `a new pod starts beside an available old one on ${plural(surging.length, 'node')}, though maxSurge is ${maxSurge}`,
      });
    },

    standing: (snapshot) => ({
      revision: null,
      strategy: isOnDelete(snapshot.workload) ? null : 'rolling',
      settings: knownSettings(settingsOf(snapshot.workload), snapshot.workload.spec.updateStrategy?.rollingUpdate),
      ...outcomeOf(snapshot),
    }),
  };
});
