// Available pods over time. The status lags and can miss the bottom of a dip, so each cut is counted when it is made.
import { sum } from '../../../domain/collections.js';
import type { Group, Loss } from '../../../domain/frame.js';
import type { SourceRef } from '../../../domain/record.js';
import { releases } from '../../../domain/version.js';
import { plural } from '../../../domain/words.js';
import { cutLoss, roleOf } from '../cuts.js';
import type { View } from './reconstruct.js';
import type { Split } from './splits.js';
import { lineOf, linesOf } from './syncs.js';

export interface Pods {
  available: number | null;
  groups: Group[];
  losses: Loss[];
  /** A restart is under way, which may always take one pod. */
  restarting: boolean;
}

/** Up to 0.9.1, a blue-green status counts the new ReplicaSet instead of the active one. */
const COUNTS_ACTIVE = releases('0.9.2').min;

export function followPods(opening: Split | null): (view: View) => Pods {
  let serving: Map<string, number> = new Map(Object.entries(opening ?? {}));
  /** What a cut left, while the cache still shows more. */
  const capped = new Map<string, number>();
  const restarts: SourceRef[] = [];
  let restarting = false;
  let cutBefore = false;
  let last = opening && Object.keys(opening).length ? sum(Object.values(opening), (pods) => pods) : null;

  function cached({ strategy, splits, status, template, versions, sync }: View): Iterable<[string, number]> | null {
    if (strategy !== 'blue-green') return splits && Object.entries(splits.likeliest);
    const counted = (versions.min >= COUNTS_ACTIVE && status.blueGreen?.activeSelector) || template;
    // A counter that no patch has shown has not changed.
    const pods = status.availableReplicas ?? last;
    if (pods === null || counted === null) return null;
    return sync.error ? serving : new Map(serving).set(counted, pods);
  }

  return (view) => {
    const { sync, sizing, status, strategy, epoch } = view;
    const split = cached(view);
    const active = strategy === 'blue-green' ? (status.blueGreen?.activeSelector ?? view.template) : null;
    const total = (): number => (active === null ? sum(serving.values(), (pods) => pods) : (serving.get(active) ?? 0));
    const losses: Loss[] = [];
    // Otherwise the split is a guess, and only the sum in the status can be relied on.
    const exact = sizing.known && !view.partial;
    cutBefore ||= sizing.untold;
    if (sync.signs.includes('pod-restarted'))
      restarts.push(...linesOf(sync, 'sign').filter(({ fact }) => fact.sign === 'pod-restarted'));
    restarting ||= restarts.length > 0;

    if (split) {
      serving = new Map();
      for (const [hash, pods] of split) {
        if (pods <= (capped.get(hash) ?? Infinity)) capped.delete(hash);
        const size = exact ? (sizing.before.find((set) => set.hash === hash)?.size ?? 0) : Infinity;
        serving.set(hash, Math.min(pods, capped.get(hash) ?? Infinity, size));
      }
      const gone = (last ?? 0) - total();
      const restarted = restarts.splice(0, Math.max(0, gone));
      losses.push(
        ...restarted.map((ref): Loss => ({
          pods: 1,
          cause: 'controller',
          how: 'restarted',
          text: 'a pod is restarted',
          actor: null,
          ref,
          at: sync.at,
        })),
      );
      const lost = gone - restarted.length;
      const ref = lineOf(sync, 'patch') ?? (sync.lines[0] as SourceRef);
      if (lost > 0)
        losses.push({
          pods: lost,
          cause: exact || !cutBefore ? 'external' : 'unknown',
          how: 'unknown',
          text: `${plural(lost, 'pod')} no longer available: leaves ${total()}`,
          actor: null,
          ref,
          at: sync.at,
        });

      cutBefore ||= sizing.writes.some(({ from, to }) => to < (from ?? Infinity));
      // A sync that the log cuts off never showed the counters that it read.
      for (const write of exact && (sync.end ?? lineOf(sync, 'patch')) ? sizing.writes : []) {
        const pods = (serving.get(write.hash) ?? 0) - write.to;
        if (pods <= 0) continue;
        const groups = groupsOf(view, sizing.before, serving);
        serving.set(write.hash, write.to);
        capped.set(write.hash, write.to);
        if (active === null || active === write.hash)
          losses.push(
            cutLoss({
              hash: write.hash,
              from: write.from,
              to: write.to,
              ref: write.ref,
              pods,
              left: total(),
              at: sync.at,
              groups,
              status: view.read,
              strategy,
              rescaling: sync.signs.includes('scaling-event'),
            }),
          );
      }
      last = total();
      if (!restarts.length && last >= epoch.replicas.min && !lineOf(sync, 'restarting')) restarting = false;
    }
    const shown = split && (active === null ? serving : new Map([[active, serving.get(active) ?? 0]]));
    return { available: split && last, groups: groupsOf(view, sizing.after, shown), losses, restarting };
  };
}

const groupsOf = (
  { template, status, sizing }: View,
  sets: View['sizing']['after'],
  serving: ReadonlyMap<string, number> | null,
): Group[] =>
  sets
    .map(({ hash, size, scaleDownAt }) => ({
      scaleDownAt,
      id: hash,
      role: roleOf(hash, template, status),
      size: sizing.known || size ? size : null,
      available: serving?.get(hash) ?? null,
    }))
    .filter(({ role, size }) => role !== 'old' || size);
