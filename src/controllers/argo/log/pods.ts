// Available pods over time. The status lags and can miss the bottom of a dip, so each cut is counted when it is made.
import type { Group, Loss } from '../../../core/frame.js';
import type { SourceRef } from '../../../core/record.js';
import { plural } from '../../../core/words.js';
import { releaseRangeOf } from '../model/releases.js';
import { restartLoss, roleOf, scaleDownLoss } from '../scale-downs.js';
import type { Sized } from '../snapshot.js';
import { stableHash } from '../status.js';
import type { SyncState } from './estimate.js';
import { type PodAllocation, podsIn, totalOf } from './pod-allocation.js';
import type { Sizing } from './sizes.js';
import { only, says } from './sync.js';

export interface AvailablePods {
  available: number | null;
  groups: Group[];
  losses: Loss[];
  /** A restart is under way, which may always take one pod. */
  restarting: boolean;
}

const withPart = (allocation: PodAllocation, hash: string, pods: number): PodAllocation => [
  ...allocation.filter((part) => part.hash !== hash),
  { hash, pods },
];

/** Under blue-green, only the pods behind the active Service count. */
const counted = (serving: PodAllocation, active: string | null): PodAllocation =>
  active === null ? serving : [{ hash: active, pods: podsIn(serving, active) ?? 0 }];

export interface PodState {
  serving: PodAllocation;
  /** What a scale-down left, while the cache still shows more. */
  capped: Map<string, number>;
  /** Restarted pods that the status has yet to show as gone. */
  restarts: SourceRef[];
  restarting: boolean;
  /** A scale-down has been seen, or may have been missed. */
  scaledDown: boolean;
  /** The pods that counted at the last sync. */
  available: number | null;
}

export const initPods = (opening: PodAllocation | null): PodState => ({
  serving: opening ?? [],
  capped: new Map(),
  restarts: [],
  restarting: false,
  scaledDown: false,
  available: opening?.length ? totalOf(opening) : null,
});

/** The available pods as the sync read them. */
function cached({ serving, available }: PodState, view: SyncState): PodAllocation | null {
  const { strategy, allocations, status, template, versions, sync } = view;
  if (strategy !== 'blue-green') return allocations && allocations.likeliest;
  const countsActive = !releaseRangeOf(versions.min).behaviours.retiresStable;
  const hash = (countsActive && status.blueGreen?.activeSelector) || template;
  // A counter that no patch has shown has not changed.
  const pods = status.availableReplicas ?? available;
  if (pods === null || hash === null) return null;
  return sync.error ? serving : withPart(serving, hash, pods);
}

const withinSizes = ({ capped }: PodState, allocation: PodAllocation, sets: readonly Sized[] | null): PodAllocation =>
  allocation.map(({ hash, pods }) => {
    const cap = capped.get(hash) ?? Infinity;
    if (pods <= cap) capped.delete(hash);
    const size = sets ? (sets.find((set) => set.hash === hash)?.size ?? 0) : Infinity;
    return { hash, pods: Math.min(pods, cap, size) };
  });

/** Pods that are gone though no scale-down took them. */
function vanished({ available, restarts }: PodState, { sync }: SyncState, left: number, cause: Loss['cause']): Loss[] {
  const gone = (available ?? 0) - left;
  if (gone <= 0) return [];
  const { at } = sync;
  const losses = restarts.splice(0, gone).map((ref) => restartLoss('a pod is restarted', 1, ref, at));
  const pods = gone - losses.length;
  const ref = sync.patches[0] ?? (sync.lines[0] as SourceRef);
  const text = `${plural(pods, 'pod')} no longer available: leaves ${left}`;
  return pods > 0 ? [...losses, { pods, cause, how: 'unknown', text, actor: null, ref, at }] : losses;
}

function scaleDown(
  state: PodState,
  view: SyncState,
  { hash, from, to, ref }: Sizing['writes'][number],
  active: string | null,
): Loss | null {
  const { sync, sizing, read: status, strategy } = view;
  const pods = (podsIn(state.serving, hash) ?? 0) - to;
  if (pods <= 0) return null;
  const groups = groupsOf(view, sizing.before, state.serving);
  state.serving = withPart(state.serving, hash, to);
  state.capped.set(hash, to);
  if (active !== null && active !== hash) return null;
  const left = totalOf(counted(state.serving, active));
  const rescaling = says(sync, 'scaling-event');
  return scaleDownLoss({ hash, from, to, ref, pods, left, at: sync.at, groups, status, strategy, rescaling });
}

export function trackPods(state: PodState, view: SyncState): AvailablePods {
  const { sync, sizing, status, strategy, interval } = view;
  state.scaledDown ||= sizing.untold;
  if (says(sync, 'pod-restarted'))
    state.restarts.push(...only('marker', sync.lines).filter(({ fact }) => fact.marker === 'pod-restarted'));
  state.restarting ||= state.restarts.length > 0;
  if (sync.statusLost) {
    state.available = null;
    // It may have been the one that showed the cache catching up with a scale-down.
    state.capped.clear();
  }
  const allocation = cached(state, view);
  if (!allocation)
    return { available: null, groups: groupsOf(view, sizing.after, null), losses: [], restarting: state.restarting };

  const active = strategy === 'blue-green' ? (status.blueGreen?.activeSelector ?? view.template) : null;
  // Otherwise the allocation is a guess, and only the sum in the status can be relied on.
  const exact = sizing.known && !view.partial;
  state.serving = withinSizes(state, allocation, exact ? sizing.before : null);
  const losses = vanished(
    state,
    view,
    totalOf(counted(state.serving, active)),
    exact || !state.scaledDown ? 'external' : 'unknown',
  );
  for (const write of sizing.writes) {
    state.scaledDown ||= write.to < (write.from ?? Infinity);
    // A sync that the log cuts off never showed the counters that it read.
    const loss = exact && (sync.end ?? sync.patches[0]) && scaleDown(state, view, write, active);
    if (loss) losses.push(loss);
  }

  const shown = counted(state.serving, active);
  state.available = totalOf(shown);
  if (!state.restarts.length && state.available >= interval.replicas.min && !sync.restarting) state.restarting = false;
  return {
    available: state.available,
    groups: groupsOf(view, sizing.after, shown),
    losses,
    restarting: state.restarting,
  };
}

const groupsOf = (
  { template, status, sizing }: SyncState,
  sets: readonly Sized[],
  serving: PodAllocation | null,
): Group[] =>
  sets
    .map(({ hash, size, scaleDownAt }) => ({
      scaleDownAt,
      id: hash,
      role: roleOf(hash, template, stableHash(status)),
      size: sizing.known || size ? size : null,
      available: podsIn(serving, hash) ?? null,
    }))
    .filter(({ role, size }) => role !== 'old' || size);
