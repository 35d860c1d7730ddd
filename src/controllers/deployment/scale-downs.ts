// Traces the loss of a pod to the cut of its ReplicaSet.
import type { Loss } from '../../core/frame.js';
import type { WorkloadAdapter } from '../../kubernetes/apply-writes.js';
import { wasScaledAway } from '../../kubernetes/losses.js';
import type { Deployment, ReplicaSet } from '../../kubernetes/objects.js';
import { type Write, isWriteOf } from '../../kubernetes/writes.js';

/** The record names a writer, and it is not the Deployment controller. */
export const isOutsider = ({ actor }: Write): boolean =>
  actor !== null && !/(deployment-controller|kube-controller-manager)$/.test(actor);

export interface ScaleDownTracker extends WorkloadAdapter<Deployment> {
  note(write: Write<ReplicaSet>): void;
}

/** `proportional` tells whether the controller is now scaling in proportion. */
export function trackScaleDowns(proportional: () => boolean): ScaleDownTracker {
  const latest = new Map<string | null, Omit<Loss, 'pods'>>();

  function cutBy(write: Write<ReplicaSet>): Omit<Loss, 'pods'> {
    const { before, after, actor, ref, at } = write;
    const cut = `${after.hash} ${before?.size}→${after.size}`;
    const common = { how: 'scaled-down', ref, at } as const;
    if (isOutsider(write)) return { ...common, cause: 'external', actor, text: `${actor} resizes ${cut}` };
    return proportional()
      ? {
          ...common,
          cause: 'controller',
          actor: null,
          text: `${cut} in proportion, though ${before?.available} of its pods were available`,
          tags: ['proportional-scaling'],
        }
      : { ...common, cause: 'controller', actor: null, text: `old ReplicaSet ${cut}` };
  }

  return {
    stated: ({ status }) => status.availableReplicas ?? 0,
    note(write) {
      if (write.after.size < (write.before?.size ?? 0)) latest.set(write.after.hash, cutBy(write));
    },
    ownLoss({ tracker }, write, pods) {
      if (isWriteOf(write, 'ReplicaSet')) return { ...cutBy(write), pods };
      if (!wasScaledAway(write, tracker)) return null;
      const { after: pod, ref, at } = write;
      const text = `${pod.name} is scaled away`;
      return { pods, cause: 'controller', how: 'scaled-down', text, actor: null, ref, at, ...latest.get(pod.hash) };
    },
  };
}
