import type { Counters, Task, TaskDeployment } from '../facts.js';
import { ENDED } from './transitions.js';

export type TaskVersions = Pick<TaskDeployment, 'fromVersion' | 'toVersion'>;

export const hasEnded = ({ actual }: Task): boolean => ENDED.includes(actual);

/** A task that is told to stop no longer counts, however healthy it still is. */
export const isActive = (task: Task): boolean => task.desired === 'running' && !hasEnded(task);

export const oldOf = ({ fromVersion }: TaskVersions, tasks: readonly Task[]): Task[] =>
  tasks.filter(({ version }) => version === fromVersion);

export const targetsOf = ({ toVersion }: TaskVersions, tasks: readonly Task[]): Task[] =>
  tasks.filter(({ version }) => version === toVersion);

/** A target has to prove its health; an old task only has to run. */
export function isAvailable({ fromVersion, toVersion }: TaskVersions, task: Task): boolean {
  if (!isActive(task)) return false;
  if (task.version === toVersion) return task.actual === 'healthy';
  return task.version === fromVersion && (task.actual === 'healthy' || task.actual === 'running');
}

export function countTasks(versions: TaskVersions, tasks: readonly Task[]): Counters {
  const targets = targetsOf(versions, tasks).filter(isActive);
  return {
    old_active: oldOf(versions, tasks).filter(isActive).length,
    target_active: targets.length,
    target_healthy: targets.filter(({ actual }) => actual === 'healthy').length,
    pending_stops: tasks.filter((task) => task.desired === 'stopped' && !hasEnded(task)).length,
    available: tasks.filter((task) => isAvailable(versions, task)).length,
  };
}
