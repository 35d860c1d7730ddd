import type { DaemonSet, Pod } from '../../domain/objects.js';
import { compareTimes } from '../../domain/time.js';
import { plural } from '../../domain/words.js';
import { violationsAmong } from '../../models/apps/rules.js';
import { budgetsOf, surgingNodes } from '../../models/daemonset/settings.js';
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
import { type Scene, podByPod } from '../apps/pod-by-pod.js';
import { followNodes } from './nodes.js';

const isOnDelete = ({ spec }: DaemonSet): boolean => spec.updateStrategy?.type === 'OnDelete';

/** The status names no revision; but once any pod is up to date, the youngest is. */
function isOutdated(pod: Pod, { workload, leg, pods }: Scene<DaemonSet>): boolean {
  if (isUnannounced(leg, workload) || !workload.status.updatedNumberScheduled) return true;
  return pod.hash !== pods.reduce((a, b) => (compareTimes(b.createdAt, a.createdAt) > 0 ? b : a), pod).hash;
}

function outcomeOf({ workload, leg, pods }: Scene<DaemonSet>): Pick<Standing, 'outcome' | 'reason'> {
  if (!isTakenUp(leg, workload)) return NOT_TAKEN_UP;
  const { desiredNumberScheduled: nodes = 0, updatedNumberScheduled = 0, numberAvailable = 0 } = workload.status;
  const updated = `${updatedNumberScheduled} of ${plural(nodes, 'node')} updated`;
  if (updatedNumberScheduled >= nodes && numberAvailable >= nodes)
    return isFirstSight(leg) ? LONG_DONE : { outcome: 'completed', reason: `${updated} and available.` };
  const reason =
    isOnDelete(workload) && updatedNumberScheduled < nodes
      ? `${updated}; under OnDelete the rest wait for someone to delete their pods.`
      : `${updated}, and ${numberAvailable} available${troubleOf(pods)}.`;
  return { outcome: 'in-progress', reason };
}

/** Budgets are shares of all the nodes that the controller counted, whether or not some are leaving. */
const settingsOf = (workload: DaemonSet): ReturnType<typeof budgetsOf> & { replicas: number } => {
  const replicas = workload.status.desiredNumberScheduled ?? 0;
  return { replicas, ...budgetsOf(workload, replicas) };
};

export const daemonSetReplayer = podByPod<DaemonSet>((ordered) => {
  const nodes = followNodes(ordered);
  return {
    stated: ({ status }) => status.numberAvailable ?? 0,
    see: (turn) => nodes.see(turn),
    isOutdated,

    sizes(workload) {
      const { maxSurge, maxUnavailable } = settingsOf(workload);
      const replicas = nodes.staying(workload);
      return { replicas, maxSurge, maxUnavailable: Math.min(replicas, maxUnavailable) };
    },

    motive(pod, scene) {
      const { workload } = scene;
      if (nodes.staying(workload) < settingsOf(workload).replicas) return 'surplus';
      return !isOnDelete(workload) && isOutdated(pod, scene) ? 'update' : null;
    },

    violations({ before, after: { node }, verb }, { workload, leg, pods }) {
      const lands = node !== null && (verb === 'create' || before?.node === null);
      const surging = lands && isTakenUp(leg, workload) ? surgingNodes(workload, pods) : [];
      const { maxSurge } = settingsOf(workload);
      return violationsAmong({
        'surge-budget':
          surging.length > maxSurge &&
          surging.some((each) => each === node) &&
          `a new pod starts beside an available old one on ${plural(surging.length, 'node')}, though maxSurge is ${maxSurge}`,
      });
    },

    standing: (scene) => ({
      revision: null,
      strategy: isOnDelete(scene.workload) ? null : 'rolling',
      settings: knownSettings(settingsOf(scene.workload), scene.workload.spec.updateStrategy?.rollingUpdate),
      ...outcomeOf(scene),
    }),
  };
});
