// What the controller does in place of its strategy, while paused or after `replicas` changed.
import { sum } from '../../../core/collections.js';
import {
  type DeploymentSettings,
  type Resize,
  type SetState,
  type Sets,
  ceilingOf,
  olderFirst,
  resize,
  totalSize,
} from './state.js';

export const onlyScales = ({ paused, replicas }: DeploymentSettings, sets: readonly SetState[]): boolean =>
  paused || sets.some(({ size, desiredReplicas }) => size > 0 && (desiredReplicas ?? replicas) !== replicas);

export function scale(settings: DeploymentSettings, { newRS, old }: Sets): Resize[] {
  const { replicas, strategy } = settings;
  const active = [...old, ...(newRS ? [newRS] : [])].filter(({ size }) => size > 0);
  if (active.length < 2) {
    const only = active[0] ?? newRS ?? old.at(-1);
    const why = `no other ReplicaSet has pods, so it follows the ${replicas} replicas`;
    return only && only.size !== replicas ? [resize(only, replicas, why)] : [];
  }
  if (newRS && [newRS.size, newRS.available, newRS.desiredReplicas].every((pods) => pods === replicas)) {
    const why = `the new ReplicaSet has all ${replicas} pods available`;
    return active.filter((set) => set !== newRS).map((set) => resize(set, 0, why));
  }
  return strategy === 'rolling' ? inProportion(ceilingOf(settings), active) : [];
}

/** Availability plays no part here, which is how a scale-down can take a stuck update below its floor. */
function inProportion(ceiling: number, active: readonly SetState[]): Resize[] {
  const total = totalSize(active);
  const change = ceiling - total;
  const limit = change > 0 ? Math.min : Math.max;
  const largestFirst = active.toSorted((a, b) => b.size - a.size || (change > 0 ? -1 : 1) * olderFirst(a, b));

  let left = change;
  const resizes = largestFirst.map((set) => {
    const earlier = set.maxReplicas || sum(active, ({ pods }) => pods) || total;
    const share = Math.round((set.size * ceiling) / earlier);
    const next = left && limit(share - set.size, left);
    left -= next;
    const held = set.size + next === share ? '' : `, held to ${set.size + next} by the total`;
    return resize(
      set,
      set.size + next,
      `its share of the ceiling is ${set.size} × ${ceiling} ÷ ${earlier} ≈ ${share}${held}`,
    );
  });
  return resizes.map((each, i) =>
    i === 0 && left
      ? { ...each, to: Math.max(0, each.to + left), why: `${each.why}, and as the largest it takes the odd ${left}` }
      : each,
  );
}
