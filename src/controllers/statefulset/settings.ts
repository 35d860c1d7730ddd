import { type Budgets, podsOf } from '../../kubernetes/budgets.js';
import type { Pod, StatefulSet } from '../../kubernetes/objects.js';

export interface StatefulSetSettings extends Budgets {
  replicas: number;
  /** How many of the lowest ordinals an update leaves alone: all of them under OnDelete. */
  held: number;
}

/** A pod's name is its identity, so there is no surge. A percentage rounds down, to at least one pod. */
export function settingsOf({ spec: { replicas = 1, updateStrategy } }: StatefulSet): StatefulSetSettings {
  const { partition = 0, maxUnavailable = 1 } = updateStrategy?.rollingUpdate ?? {};
  return {
    replicas,
    maxSurge: 0,
    maxUnavailable: Math.min(replicas, Math.max(1, podsOf(maxUnavailable, replicas, Math.floor))),
    held: updateStrategy?.type === 'OnDelete' ? replicas : Math.min(replicas, partition),
  };
}

/** A pod's place among the replicas, from 0. The controller removes those outside the range. */
export const indexOf = ({ name }: Pod, { spec }: StatefulSet): number =>
  Number(name.slice(name.lastIndexOf('-') + 1)) - (spec.ordinals?.start ?? 0);
