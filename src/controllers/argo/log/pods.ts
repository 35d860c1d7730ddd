// Available pods over time. The status lags and can miss the bottom of a dip, so each cut is counted when it is made.
import type { Group, Loss } from '../../../core/frame.js';
import type { SourceRef } from '../../../core/record.js';
import { releases } from '../../../core/release.js';
import { plural } from '../../../core/words.js';
import { roleOf, scaleDownLoss } from '../scale-downs.js';
import type { Sized } from '../snapshot.js';
import { stableHash } from '../status.js';
import type { SyncState } from './estimate.js';
import { type PodAllocation, podsIn, totalOf } from './pod-allocation.js';
import type { Sizing } from './sizes.js';
import { lineOf, linesOf } from './syncs.js';

export interface AvailablePods {
  available: number | null;
  groups: Group[];
  losses: Loss[];
  /** A restart is under way, which may always take one pod. */
  restarting: boolean;
}

/** Up to 0.9.1, a blue-green status counts the new ReplicaSet instead of the active one. */
const COUNTS_ACTIVE = releases('0.9.2').min;

const withPart = (allocation: PodAllocation, hash: string, pods: number): PodAllocation => [
  ...allocation.filter((part) => part.hash !== hash),
  { hash, pods },
];

/** Under blue-green, only the pods behind the active Service count. */
const counted = (serving: PodAllocation, active: string | null): PodAllocation =>
  active === null ? serving : [{ hash: active, pods: podsIn(serving, active) ?? 0 }];

export function trackPods(opening: PodAllocation | null): (view: SyncState) => AvailablePods {
  let serving: PodAllocation = opening ?? [];
  /** What a cut left, while the cache still shows more. */
  const capped = new Map<string, number>();
  const restarts: SourceRef[] = [];
  let restarting = false;
  let cutBefore = false;
  let last = serving.length ? totalOf(serving) : null;

  function cached({ strategy, allocations, status, template, versions, sync }: SyncState): PodAllocation | null {
    if (strategy !== 'blue-green') return allocations && allocations.likeliest;
    const hash = (versions.min >= COUNTS_ACTIVE && status.blueGreen?.activeSelector) || template;
    // A counter that no patch has shown has not changed.
    const pods = status.availableReplicas ?? last;
    if (pods === null || hash === null) return null;
    return sync.error ? serving : withPart(serving, hash, pods);
  }

  const withinCuts = (allocation: PodAllocation, sets: readonly Sized[] | null): PodAllocation =>
    allocation.map(({ hash, pods }) => {
      const cap = capped.get(hash) ?? Infinity;
      if (pods <= cap) capped.delete(hash);
      const size = sets ? (sets.find((set) => set.hash === hash)?.size ?? 0) : Infinity;
      return { hash, pods: Math.min(pods, cap, size) };
    });

  /** Pods that are gone though no cut took them. */
  function vanished({ sync }: SyncState, left: number, cause: Loss['cause']): Loss[] {
    const gone = (last ?? 0) - left;
    if (gone <= 0) return [];
    const { at } = sync;
    const losses = restarts.splice(0, gone).map((ref): Loss => {
      return { pods: 1, cause: 'controller', how: 'restarted', text: 'a pod is restarted', actor: null, ref, at };
    });
    const pods = gone - losses.length;
    const ref = lineOf(sync, 'patch') ?? (sync.lines[0] as SourceRef);
    const text = `${plural(pods, 'pod')} no longer available: leaves ${left}`;
    return pods > 0 ? [...losses, { pods, cause, how: 'unknown', text, actor: null, ref, at }] : losses;
  }

  function cut(view: SyncState, { hash, from, to, ref }: Sizing['writes'][number], active: string | null): Loss | null {
    const { sync, sizing, read: status, strategy } = view;
    const pods = (podsIn(serving, hash) ?? 0) - to;
    if (pods <= 0) return null;
    const groups = groupsOf(view, sizing.before, serving);
    serving = withPart(serving, hash, to);
    capped.set(hash, to);
    if (active !== null && active !== hash) return null;
    const left = totalOf(counted(serving, active));
    const rescaling = sync.markers.includes('scaling-event');
    return scaleDownLoss({ hash, from, to, ref, pods, left, at: sync.at, groups, status, strategy, rescaling });
  }

  return (view) => {
    const { sync, sizing, status, strategy, interval } = view;
    cutBefore ||= sizing.untold;
    if (sync.markers.includes('pod-restarted'))
      restarts.push(...linesOf(sync, 'marker').filter(({ fact }) => fact.marker === 'pod-restarted'));
    restarting ||= restarts.length > 0;
    const allocation = cached(view);
    if (!allocation) return { available: null, groups: groupsOf(view, sizing.after, null), losses: [], restarting };

    const active = strategy === 'blue-green' ? (status.blueGreen?.activeSelector ?? view.template) : null;
    // Otherwise the allocation is a guess, and only the sum in the status can be relied on.
    const exact = sizing.known && !view.partial;
    serving = withinCuts(allocation, exact ? sizing.before : null);
    const losses = vanished(view, totalOf(counted(serving, active)), exact || !cutBefore ? 'external' : 'unknown');
    for (const write of sizing.writes) {
      cutBefore ||= write.to < (write.from ?? Infinity);
      // A sync that the log cuts off never showed the counters that it read.
      const loss = exact && (sync.end ?? lineOf(sync, 'patch')) && cut(view, write, active);
      if (loss) losses.push(loss);
    }
    const shown = counted(serving, active);
    last = totalOf(shown);
    if (!restarts.length && last >= interval.replicas.min && !lineOf(sync, 'restarting')) restarting = false;
    return { available: last, groups: groupsOf(view, sizing.after, shown), losses, restarting };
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
