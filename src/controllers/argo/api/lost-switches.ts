// A patch of a Service or a router names no earlier version, so its loss shows only in what the controller does next.
import type { Aspect } from '../../../core/damage.js';
import { lostWrite } from '../../../kubernetes/damage.js';
import type { RolloutSnapshot, Routing } from '../snapshot.js';
import { recordedWeight, stableHash } from '../status.js';

interface LostSwitch {
  of: keyof Routing;
  text: string;
  touches: readonly Aspect[];
}

function lostSwitch(
  before: RolloutSnapshot,
  { status, routing, decisions, capacity }: RolloutSnapshot,
): LostSwitch | null {
  // The status follows the active Service and the router.
  const wasActive = before.status.blueGreen?.activeSelector;
  const active = status.blueGreen?.activeSelector;
  if (active && wasActive && active !== wasActive && routing.active === wasActive)
    return {
      of: 'active',
      text: `the switch of the active Service to ${active} is missing`,
      touches: ['pods', 'status'],
    };
  const wasWeight = recordedWeight(before.status);
  const weight = recordedWeight(status);
  const swaps = before.status.canary?.stablePingPong !== status.canary?.stablePingPong;
  if (!swaps && weight !== undefined && wasWeight !== undefined && weight !== wasWeight && routing.weight === wasWeight)
    return { of: 'weight', text: `the write of weight ${weight} to the router is missing`, touches: ['status'] };
  const stable = stableHash(status);
  // A switch may be put off, but only for pods that are not available yet.
  const isReady = capacity.groups.some(({ id, size, available }) => id === stable && size && size === available);
  const isRetired = decisions.some(
    ({ seen, result }) => seen.target === routing.stable && seen.to === 0 && (isReady || result === 'diverged'),
  );
  return isRetired && stable && stable !== routing.stable
    ? { of: 'stable', text: `the switch of the stable Service to ${stable} seems to be missing`, touches: ['status'] }
    : null;
}

/** Each is in doubt from the status before it, until that Service or router is written again. */
export function markLostSwitches(snapshots: readonly RolloutSnapshot[]): void {
  const stored = snapshots.filter(({ basis }) => basis !== 'refused');
  for (const [i, snapshot] of stored.entries()) {
    const before = stored[i - 1];
    const lost = before && lostSwitch(before, snapshot);
    if (!lost) continue;
    const { ref, at, routing } = snapshot;
    const damage = lostWrite({ text: lost.text, ref, at }, lost.touches);
    const isSame = (other: RolloutSnapshot | undefined): other is RolloutSnapshot =>
      other?.routing[lost.of] === routing[lost.of];
    let from = i;
    while (isSame(stored[from - 1]) && stored[from - 2]?.status === before.status) from--;
    for (let each = stored[from]; isSame(each); each = stored[++from]) each.damage = [...each.damage, damage];
  }
}
