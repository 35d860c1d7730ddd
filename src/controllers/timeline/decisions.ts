// A gap holds any number of passes, with reports between them. Its creates and stops are therefore judged in the
// order that suits them best: they diverge only if no order would give them.
import type { CheckedDecision, Decision } from '../../core/frame.js';
import { type Range, exactValue } from '../../core/range.js';
import type { SourceRef } from '../../core/record.js';
import { later } from '../../core/time.js';
import { listed } from '../../core/words.js';
import type { Task } from './facts.js';
import { countTasks, isActive, isAvailable } from './model/counters.js';
import { type PassSpec, pass, stopOrder, stoppable } from './model/pass.js';
import { type StageDiff, type TaskChange, isAfter, isStop, shortId } from './stage-diff.js';

export const groupId = (version: number): string => `v${version}`;

const resize = (version: number, from: number, to: Decision['to']): Decision => ({
  kind: 'resize',
  target: groupId(version),
  from,
  to,
});

const specOf = ({ after }: StageDiff, replicas: Range): PassSpec => ({ ...after.deployment, replicas: replicas.min });

export function judgeCreates(gap: StageDiff, replicas: Range, ref: SourceRef): CheckedDecision | null {
  const spec = specOf(gap, replicas);
  const isCreate = ({ was, now }: TaskChange): boolean => !was && now.version === spec.toVersion;
  const created = gap.changes.filter(isCreate).length;
  if (created === 0) return null;

  // Slots only open up: there are fewest at the start, and most once every task that left has done so.
  const fewest = pass(spec, gap.before.tasks).create;
  const stayed = gap.changes.filter((change) => !isCreate(change) && isActive(change.now)).map(({ now }) => now);
  const reused = gap.changes.filter(
    (change) => isCreate(change) && !isActive(change.now) && change.now.actual !== 'failed',
  ).length;
  const most = pass(spec, gap.before.tasks).ends === 'failed' ? 0 : pass(spec, stayed).create + reused;
  const allowed = Math.min(Math.max(created, fewest), most);

  const result = allowed === created ? 'reproduced' : 'diverged';
  const from = countTasks(spec, gap.before.tasks).target_active;
  return {
    seen: resize(spec.toVersion, from, from + created),
    ref,
    expected: allowed > 0 ? [resize(spec.toVersion, from, from + allowed)] : [],
    result: exactValue(replicas) === null ? 'undetermined' : result,
  };
}

export interface Stops extends CheckedDecision {
  /** Whether enough tasks were available for them. Null if the stages cannot tell. */
  covered: boolean | null;
}

export function judgeStops(gap: StageDiff, replicas: Range, ref: SourceRef): Stops | null {
  const spec = specOf(gap, replicas);
  const stops = gap.changes.filter((change) => isStop(change) && change.now.version === spec.fromVersion);
  if (stops.length === 0) return null;

  // A stop's stamp is the task's last write, unless its node has reported since.
  const lastStop = stops.reduce(
    (at, { was, now }) => (was?.actual === now.actual ? later(at, now.updatedAt) : at),
    gap.before.takenAt,
  );
  const changedFirst = ({ now }: TaskChange): boolean => isAfter(lastStop, now.updatedAt);
  const wasAvailable = ({ was }: TaskChange): boolean => was !== undefined && isAvailable(spec, was);
  const mayHavePeaked = ({ was, now }: TaskChange): boolean =>
    (!was || isActive(was)) &&
    isAfter(now.updatedAt, later(now.startedAt, gap.before.takenAt)) &&
    now.startedAt !== null;

  /** The tasks just before the last stop, with those that `stood` still healthy, and no failure seen too soon. */
  const allowedIf = (stood: (change: TaskChange) => boolean): number => {
    const tasks = gap.changes.map((change): Task => {
      const { was, now } = change;
      if (was && isStop(change)) return was.actual === now.actual ? was : { ...was, actual: 'healthy' };
      if (changedFirst(change)) return now;
      if (stood(change)) return { ...now, desired: 'running', actual: 'healthy' };
      return isAvailable(spec, now) ? now : (was ?? { ...now, actual: 'pending' });
    });
    return stoppable(spec, tasks);
  };
  const shown = allowedIf(wasAvailable);
  const possible = allowedIf((change) => wasAvailable(change) || mayHavePeaked(change));
  const isOpen = stops.length > shown && stops.length <= possible;
  const covered = isOpen ? null : stops.length <= shown;

  const stopped = new Set(stops.map(({ now }) => now.id));
  const candidates = gap.changes.flatMap(({ was, now }) =>
    was && (stopped.has(now.id) || isActive(now)) ? [was] : [],
  );
  const due = stopOrder(spec, candidates).slice(0, stops.length);
  const inOrder = due.every(({ id }) => stopped.has(id));

  const from = countTasks(spec, gap.before.tasks).old_active;
  const to = from - Math.min(stops.length, possible);
  const expected = inOrder || covered === false ? to : `${to} by stopping ${listed(due.map(shortId))}`;
  // More replicas would only allow fewer stops, so a divergence at the least count holds for all.
  const agreement = covered && exactValue(replicas) !== null ? 'reproduced' : 'undetermined';
  return {
    seen: resize(spec.fromVersion, from, from - stops.length),
    ref,
    expected: to < from ? [resize(spec.fromVersion, from, expected)] : [],
    result: covered === false || !inOrder ? 'diverged' : agreement,
    covered,
  };
}
