// The RollingUpdate strategy: grow the new ReplicaSet up to the ceiling, then shrink the old ones down to the floor.
import { sum } from '../../../core/collections.js';
import {
  type DeploymentSettings,
  type Resize,
  type SetState,
  type Sets,
  ceilingOf,
  floorOf,
  resize,
  totalSize,
} from './state.js';

export function roll(settings: DeploymentSettings, { newRS, old }: Sets): Resize[] {
  const active = old.filter(({ size }) => size > 0);
  const growth = sizeNew(settings, newRS, totalSize(active));
  if (!newRS) return [growth, ...shrinkOld(settings, { size: growth.to, available: 0 }, active)];
  return growth.to === newRS.size ? shrinkOld(settings, newRS, active) : [growth];
}

function sizeNew(settings: DeploymentSettings, newRS: SetState | undefined, oldSize: number): Resize {
  const { replicas } = settings;
  const size = newRS?.size ?? 0;
  if (size > replicas) return resize(newRS, replicas, `the new ReplicaSet is above the ${replicas} replicas`);
  const ceiling = ceilingOf(settings);
  const total = oldSize + size;
  const room = Math.max(0, ceiling - total);
  return resize(
    newRS,
    Math.min(replicas, size + room),
    `ceiling ${ceiling} − ${total} asked for leaves room for ${room}, and the new ReplicaSet lacks ${replicas - size}`,
  );
}

function shrinkOld(
  settings: DeploymentSettings,
  newRS: Pick<SetState, 'size' | 'available'>,
  old: readonly SetState[],
): Resize[] {
  const floor = floorOf(settings);
  const total = totalSize(old) + newRS.size;
  const awaited = newRS.size - newRS.available;
  const budget = total - floor - awaited;
  if (budget <= 0) return [];

  const resizes: Resize[] = [];
  const cleaned: SetState[] = [];
  let left = budget;
  for (const set of old) {
    const unhealthy = set.size - set.available;
    // Its status has not caught up with an earlier cut, so the controller goes no further.
    if (left > 0 && unhealthy < 0) return resizes;
    const cut = Math.min(left, Math.max(0, unhealthy));
    const why = `${unhealthy} of its pods unavailable, and ${total} asked for − floor ${floor} − ${awaited} new and unavailable lets ${budget} go`;
    if (cut) resizes.push(resize(set, set.size - cut, why));
    cleaned.push({ ...set, size: set.size - cut });
    left -= cut;
  }

  const available = newRS.available + sum(old, (set) => set.available);
  let spare = available - floor;
  const why = `${available} available − floor ${floor} lets ${spare} go, oldest first`;
  for (const set of cleaned) {
    const cut = Math.min(spare, set.size);
    if (cut <= 0) continue;
    resizes.push(resize(set, set.size - cut, why));
    spare -= cut;
  }
  return resizes;
}
