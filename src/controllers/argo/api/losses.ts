// Which of a Rollout's lost pods were the controller's doing: its cuts, and its restarts.
import type { Loss } from '../../../core/frame.js';
import type { WorkloadAdapter } from '../../../kubernetes/apply-writes.js';
import { byPodController, wasScaledAway } from '../../../kubernetes/losses.js';
import type { ReplicaSet } from '../../../kubernetes/objects.js';
import { type Write, isWriteOf } from '../../../kubernetes/writes.js';
import { isRescaling } from '../due-move.js';
import type { Rollout } from '../objects.js';
import { type ScaleDown, restartLoss, scaleDownLoss } from '../scale-downs.js';
import type { RolloutSnapshot } from '../snapshot.js';

export const restartIsDue = ({ spec, status }: Rollout): boolean =>
  spec.restartAt !== undefined && spec.restartAt !== status.restartedAt;

export interface RolloutAdapter extends WorkloadAdapter<Rollout> {
  /** A cut takes its pods some writes later. */
  noteCut(write: Write<ReplicaSet>): void;
}

/** `lastSnapshot` gives the one before the write in hand. */
export function rolloutAdapter(lastSnapshot: () => RolloutSnapshot | undefined): RolloutAdapter {
  const cuts = new Map<string | null, Omit<ScaleDown, 'pods' | 'left'>>();

  function cutOf({ before, after, ref, at }: Write<ReplicaSet>): Omit<ScaleDown, 'pods' | 'left'> {
    const { capacity, status = {}, strategy = null, model } = lastSnapshot() ?? {};
    const rescaling = before?.desiredReplicas !== after.desiredReplicas || (!!model && isRescaling(model));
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
    ownLoss({ workload, tracker, available: left }, write, pods): Loss | null {
      if (!isWriteOf(write, 'Pod')) return scaleDownLoss({ ...cutOf(write), pods, left });
      const { after: pod, actor, ref, at } = write;
      const own = { pods, cause: 'controller', actor: null, ref, at } as const;
      if (wasScaledAway(write, tracker)) {
        const cut = cuts.get(pod.hash);
        return cut
          ? scaleDownLoss({ ...cut, pods, left })
          : { ...own, how: 'scaled-down', text: `${pod.name} is scaled away: leaves ${left}` };
      }
      const restarting = workload && (restartIsDue(workload) || lastSnapshot()?.restarting);
      if (!restarting || byPodController(write) || actor?.includes('argo') === false) return null;
      return restartLoss(`${pod.name} is restarted: leaves ${left}`, pods, ref, at);
    },
  };
}
