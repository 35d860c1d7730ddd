// Available pods over time. The status lags and can miss the bottom of a dip, so each cut is counted when it is made.
import { lookUp, sum } from '../../../domain/collections.js';
import type { Group, Loss } from '../../../domain/frame.js';
import type { SourceRef } from '../../../domain/record.js';
import { releases } from '../../../domain/version.js';
import { plural } from '../../../domain/words.js';
import { cutLoss, roleOf } from '../cuts.js';
import type { View } from './reconstruct.js';
import type { Split } from './splits.js';
import { lineOf, signLine } from './syncs.js';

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
  let serving: Split = { ...opening };
  /** What a cut left, while the cache still shows more. */
  const capped = new Map<string, number>();
  const restarts: SourceRef[] = [];
  let restarting = false;
  let cutBefore = false;
  let last = opening && Object.keys(opening).length ? sum(Object.values(opening), (pods) => pods) : null;

  function cached({ strategy, splits, status, template, versions, sync }: View): Split | null {
    if (strategy !== 'blue-green') return splits?.likeliest ?? null;
    const counted = (versions.min >= COUNTS_ACTIVE && status.blueGreen?.activeSelector) || template;
    // A counter that no patch has shown has not changed.
    const pods = status.availableReplicas ?? last;
    if (pods === null || counted === null) return null;
    return sync.error ? serving : { ...serving, [counted]: pods };
  }

  return (view) => {
    const { sync, sizing, status, strategy, epoch } = view;
    const split = cached(view);
    const active = strategy === 'blue-green' ? (status.blueGreen?.activeSelector ?? view.template) : null;
    const total = (): number =>
      active === null ? sum(Object.values(serving), (pods) => pods) : (lookUp(serving, active) ?? 0);
    const losses: Loss[] = [];
    // Otherwise the split is a guess, and only the sum in the status can be relied on.
    const exact = sizing.known && !view.partial;
    for (const { fact, ...ref } of sync.lines)
      if (fact.type === 'sign' && fact.sign === 'pod-restarted') restarts.push(ref);
    restarting ||= restarts.length > 0;

    if (split) {
      serving = {};
      for (const hash in split) {
        const pods = split[hash] ?? 0;
        if (pods <= (capped.get(hash) ?? Infinity)) capped.delete(hash);
        const size = exact ? (sizing.before.find((set) => set.hash === hash)?.size ?? 0) : Infinity;
        serving = { ...serving, [hash]: Math.min(pods, capped.get(hash) ?? Infinity, size) };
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
        const pods = (lookUp(serving, write.hash) ?? 0) - write.to;
        if (pods <= 0) continue;
        const groups = groupsOf(view, sizing.before, serving);
        serving = { ...serving, [write.hash]: write.to };
        capped.set(write.hash, write.to);
        if (active === null || active === write.hash)
          losses.push(
            cutLoss({
              ...write,
              pods,
              left: total(),
              at: sync.at,
              groups,
              status: view.read,
              strategy,
              rescaling: signLine(sync, 'scaling-event') !== undefined,
            }),
          );
      }
      last = total();
      if (!restarts.length && last >= epoch.replicas.min && !lineOf(sync, 'restarting')) restarting = false;
    }
    const shown = split && (active === null ? serving : { [active]: lookUp(serving, active) ?? 0 });
    return { available: split && last, groups: groupsOf(view, sizing.after, shown), losses, restarting };
  };
}

const groupsOf = ({ template, status, sizing }: View, sets: View['sizing']['after'], serving: Split | null): Group[] =>
  sets
    .map(({ hash, size, scaleDownAt }) => ({
      scaleDownAt,
      id: hash,
      role: roleOf(hash, template, status),
      size: sizing.known || size ? size : null,
      available: lookUp(serving, hash) ?? null,
    }))
    .filter(({ role, size }) => role !== 'old' || size);
