import { compareText } from '../../../core/collections.js';
import type { Task, TaskDeployment, TaskDeploymentStatus } from '../facts.js';
import { type TaskVersions, countTasks, isActive, oldOf, targetsOf } from './counters.js';

export interface PassSpec extends TaskVersions, Pick<TaskDeployment, 'maxSurge' | 'maxUnavailable'> {
  replicas: number;
}

export interface Pass {
  /** How many targets to create. */
  create: number;
  /** The old tasks to stop. */
  stop: Task[];
  /** The status that ends the deployment, if this pass does. */
  ends: TaskDeploymentStatus | null;
}

export const successOf = ({ fromVersion, toVersion }: TaskVersions): TaskDeploymentStatus =>
  toVersion < fromVersion ? 'rolled_back' : 'succeeded';

/** The active old tasks, in the order in which they go: by id alone, the greatest first. */
export const stopOrder = (versions: TaskVersions, tasks: readonly Task[]): Task[] =>
  oldOf(versions, tasks)
    .filter(isActive)
    .sort((a, b) => compareText(b.id, a.id));

/** One pass over a deployment that is under way. It counts once, so a slot that it frees waits for the next pass. */
export function pass(spec: PassSpec, tasks: readonly Task[]): Pass {
  if (targetsOf(spec, tasks).some(({ actual }) => actual === 'failed')) return { create: 0, stop: [], ends: 'failed' };

  const { replicas, maxSurge, maxUnavailable } = spec;
  const { old_active: old, target_active: targets, target_healthy: healthy, available } = countTasks(spec, tasks);
  // Each old task that is gone uses up one healthy target, even if it died long before the deployment.
  const gone = oldOf(spec, tasks).length - old;
  const create = Math.max(0, Math.min(replicas - targets, replicas + maxSurge - old - targets));
  const stops = Math.max(0, Math.min(old, healthy - gone, available - (replicas - maxUnavailable)));
  return {
    create,
    stop: stopOrder(spec, tasks).slice(0, stops),
    ends: stops === old && healthy >= replicas ? successOf(spec) : null,
  };
}

/** How many old tasks any number of passes would stop, if no report came in between. */
export function stoppable(spec: PassSpec, tasks: readonly Task[]): number {
  let total = 0;
  let left = tasks;
  for (;;) {
    const stop = new Set(pass(spec, left).stop);
    if (stop.size === 0) return total;
    total += stop.size;
    left = left.map((task) => (stop.has(task) ? { ...task, desired: 'stopped' } : task));
  }
}
