// A timeline never states the replica count, but it cannot change while a deployment is under way.
import { type Known, NOT_KNOWN } from '../../core/frame.js';
import { type Range, spanOf } from '../../core/range.js';
import type { Stage, Task } from './facts.js';
import { countTasks, isActive, oldOf, targetsOf } from './model/counters.js';
import { isSuccess, isTerminal } from './model/transitions.js';
import { isAfter } from './stage-diff.js';

/** From the stages of one deployment, in order. */
export function inferReplicas(all: readonly Stage[]): Known {
  // Once the deployment is over, the service may be scaled.
  const end = all.findIndex(({ deployment }) => isTerminal(deployment.status));
  const stages = end < 0 ? all : all.slice(0, end + 1);

  const finished = stages.map(atSuccess).find((range) => range !== null);
  if (finished) return { ...finished, source: 'inferred' };

  // The service may have been short of tasks to begin with, so this is only a lower bound.
  const pending = stages.find(({ deployment }) => deployment.status === 'pending');
  const initial = pending ? countTasks(pending.deployment, pending.tasks).old_active : 0;
  const passed = stages.filter(hadPass);
  const full = passed.find(isFull);
  const min = Math.max(initial, spanOf([0, ...(full ? [full] : passed).map(leastReplicas)]).max);
  return min > 0 ? { min, max: full ? min : Infinity, source: 'inferred' } : NOT_KNOWN;
}

/** The targets that stood when the deployment finished: creation stops at the replica count, and finishing needs it. */
function atSuccess({ deployment, tasks }: Stage): Range | null {
  const { status, completedAt } = deployment;
  if (!isSuccess(status) || oldOf(deployment, tasks).some(isActive)) return null;
  const targets = targetsOf(deployment, tasks).filter(({ createdAt }) => !isAfter(createdAt, completedAt));
  // One that has been written since may have left before or after.
  const max = targets.filter((task) => isActive(task) || isAfter(task.updatedAt, completedAt)).length;
  return max > 0 ? { min: Math.max(1, targets.filter(isActive).length), max } : null;
}

const hadPass = ({ deployment, tasks }: Stage): boolean =>
  deployment.status === 'running' ||
  targetsOf(deployment, tasks).some(({ createdAt }) => isAfter(createdAt, deployment.createdAt));

/** The tasks that the controller made room for. A target that fails is not replaced, so it keeps its slot. */
function slotHolders({ deployment, tasks }: Stage): Task[] {
  const isNew = ({ createdAt }: Task): boolean => isAfter(createdAt, deployment.createdAt);
  return [
    ...oldOf(deployment, tasks).filter((task) => isActive(task) && !isNew(task)),
    ...targetsOf(deployment, tasks).filter((task) => isActive(task) || (task.actual === 'failed' && isNew(task))),
  ];
}

function leastReplicas(stage: Stage): number {
  const holders = slotHolders(stage);
  return Math.max(targetsOf(stage.deployment, holders).length, holders.length - stage.deployment.maxSurge);
}

/** A pass fills every slot, so until a task leaves one, the least replica count is the only one. */
function isFull(stage: Stage): boolean {
  const holders = new Set(slotHolders(stage));
  return stage.tasks.every((task) => holders.has(task) || isAfter(stage.deployment.createdAt, task.updatedAt));
}
