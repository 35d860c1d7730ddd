// What changed between two stages, and who can have done it.
import type { Instant } from '../../core/time.js';
import type { Stage, Task } from './facts.js';
import { isActive } from './model/counters.js';
import { isUnderWay } from './model/transitions.js';

export interface TaskChange {
  /** Undefined if the task is new. */
  was: Task | undefined;
  now: Task;
}

export interface StageDiff {
  before: Stage;
  after: Stage;
  /** One for each task of the later stage. */
  changes: TaskChange[];
}

export function diffStages(before: Stage, after: Stage): StageDiff {
  const earlier = new Map(before.tasks.map((task) => [task.id, task]));
  return { before, after, changes: after.tasks.map((now) => ({ was: earlier.get(now.id), now })) };
}

/** False if either time is unknown. */
export const isAfter = (a: Instant | null, b: Instant | null): boolean => a !== null && b !== null && a > b;

export const shortId = ({ id }: { id: string }): string => id.replace(/^([0-9a-f]{8})-[0-9a-f-]{27}$/, '$1');

export const isStop = ({ was, now }: TaskChange): boolean =>
  was !== undefined && isActive(was) && now.desired === 'stopped';

/** Deleting a service fails its deployment and stops every task, which the controller never does. */
export const isDeleted = ({ deployment, tasks }: Stage): boolean =>
  deployment.status === 'failed' && tasks.length > 0 && tasks.every(({ desired }) => desired !== 'running');

/** The creates and stops in this gap can be those of one deployment's passes. */
export const hasPasses = ({ before, after }: StageDiff): boolean =>
  before.deployment.id === after.deployment.id &&
  [before, after].some(({ deployment }) => isUnderWay(deployment.status)) &&
  !isDeleted(after);

/** A pass creates only targets, all without a node, and stops only old tasks. A node drain is not so bound. */
export function showsDrain({ after: { deployment }, changes }: StageDiff): boolean {
  return changes.some((change) => {
    const { was, now } = change;
    if (now.version !== deployment.toVersion) return !was && isAfter(now.createdAt, deployment.createdAt);
    const bornAssigned = now.actual === 'assigned' && now.createdAt !== null && now.createdAt === now.updatedAt;
    return was ? isStop(change) : bornAssigned;
  });
}
