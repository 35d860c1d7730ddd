// Which of a Rollout's lost pods were the controller's doing: its cuts, and its restarts.
import type { Loss } from '../../../domain/frame.js';
import type { ReplicaSet, Rollout } from '../../../domain/objects.js';
import type { Habits } from '../../kubernetes/course.js';
import { byPodController, wasScaledAway } from '../../kubernetes/losses.js';
import { type Write, isWriteOf } from '../../kubernetes/writes.js';
import { type Cut, cutLoss } from '../cuts.js';
import type { Scene } from '../scene.js';

export const restartIsDue = ({ spec, status }: Rollout): boolean =>
  spec.restartAt !== undefined && spec.restartAt !== status.restartedAt;

export interface RolloutHabits extends Habits<Rollout> {
  /** A cut takes its pods some writes later. */
  noteCut(write: Write<ReplicaSet>): void;
}

/** `lastScene` is the one before the write in hand. */
export function rolloutHabits(lastScene: () => Scene | undefined): RolloutHabits {
  const cuts = new Map<string | null, Omit<Cut, 'pods' | 'left'>>();

  function cutOf({ before, after, ref, at }: Write<ReplicaSet>): Omit<Cut, 'pods' | 'left'> {
    const { capacity, status = {}, strategy = null, model } = lastScene() ?? {};
    const rescaling = before?.desiredReplicas !== after.desiredReplicas || model?.state.scalingEvent === true;
    return {
      hash: after.hash,
      from: before?.size ?? null,
      to: after.size,
      ref,
      at,
      groups: capacity?.groups ?? [],
      status,
      strategy,
      rescaling,
    };
  }

  return {
    stated: ({ status }) => status.availableReplicas ?? 0,
    noteCut: (write) => void cuts.set(write.after.hash, cutOf(write)),
    ownLoss({ workload, fleet, available: left }, write, pods): Loss | null {
      if (!isWriteOf(write, 'Pod')) return cutLoss({ ...cutOf(write), pods, left });
      const { after: pod, actor, ref, at } = write;
      const own = { pods, cause: 'controller', actor: null, ref, at } as const;
      if (wasScaledAway(write, fleet)) {
        const cut = cuts.get(pod.hash);
        return cut
          ? cutLoss({ ...cut, pods, left })
          : { ...own, how: 'scaled-down', text: `${pod.name} is scaled away: leaves ${left}` };
      }
      const restarting = workload && (restartIsDue(workload) || lastScene()?.restarting);
      if (!restarting || byPodController(write) || actor?.includes('argo') === false) return null;
      return { ...own, how: 'restarted', text: `${pod.name} is restarted: leaves ${left}`, signs: ['restart'] };
    },
  };
}
