// Traces the loss of a pod to the cut of its ReplicaSet.
import type { Loss } from '../../domain/frame.js';
import type { Deployment, ReplicaSet } from '../../domain/objects.js';
import type { Habits } from '../kubernetes/course.js';
import { wasScaledAway } from '../kubernetes/losses.js';
import { type Write, isWriteOf } from '../kubernetes/writes.js';

/** The record names a writer, and it is not the Deployment controller. */
export const isOutsider = ({ actor }: Write): boolean =>
  actor !== null && !/(deployment-controller|kube-controller-manager)$/.test(actor);

export interface Cuts extends Habits<Deployment> {
  note(write: Write<ReplicaSet>): void;
}

/** `proportional` tells whether the controller is now scaling in proportion. */
export function followCuts(proportional: () => boolean): Cuts {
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
          signs: ['proportional-scaling'],
        }
      : { ...common, cause: 'controller', actor: null, text: `old ReplicaSet ${cut}` };
  }

  return {
    stated: ({ status }) => status.availableReplicas ?? 0,
    note(write) {
      if (write.after.size < (write.before?.size ?? 0)) latest.set(write.after.hash, cutBy(write));
    },
    ownLoss({ fleet }, write, pods) {
      if (isWriteOf(write, 'ReplicaSet')) return { ...cutBy(write), pods };
      if (!wasScaledAway(write, fleet)) return null;
      const { after: pod, ref, at } = write;
      const text = `${pod.name} is scaled away`;
      return { pods, cause: 'controller', how: 'scaled-down', text, actor: null, ref, at, ...latest.get(pod.hash) };
    },
  };
}
