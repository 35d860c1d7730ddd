// How a deployment stands, in the terms that all controllers share.
import type { Capacity, Group, Known, UpdateProgress } from '../../core/frame.js';
import { type Range, exactValue, exactly } from '../../core/range.js';
import type { Outcome } from '../../core/report.js';
import { plural } from '../../core/words.js';
import { groupId } from './decisions.js';
import type { LoneDeployment, Stage, Task, TaskDeploymentStatus } from './facts.js';
import { countTasks, isActive, isAvailable, oldOf, targetsOf } from './model/counters.js';
import { pass } from './model/pass.js';
import { isTerminal, isUnderWay } from './model/transitions.js';
import { isDeleted, shortId } from './stage-diff.js';

const OUTCOMES: Record<TaskDeploymentStatus, Outcome> = {
  pending: 'in-progress',
  running: 'in-progress',
  rolling_back: 'in-progress',
  paused: 'paused',
  succeeded: 'completed',
  failed: 'failed',
  rolled_back: 'rolled-back',
};

export function progressOf(fact: Stage | LoneDeployment, replicas: Known): UpdateProgress {
  const { id, fromVersion, toVersion, status, maxSurge, maxUnavailable, createdAt, completedAt } = fact.deployment;
  const settled = isTerminal(status);
  return {
    key: id,
    revision: String(toVersion),
    strategy: 'rolling',
    outcome: OUTCOMES[status],
    reason: fact.type === 'stage' ? reasonOf(fact, replicas) : null,
    settled,
    beganAs: toVersion < fromVersion ? 'rollback' : 'change',
    settings: {
      replicas,
      maxSurge: { ...exactly(maxSurge), source: 'given' },
      maxUnavailable: { ...exactly(maxUnavailable), source: 'given' },
    },
    startedAt: createdAt ?? undefined,
    endedAt: (settled ? completedAt : null) ?? undefined,
  };
}

function reasonOf(stage: Stage, replicas: Range): string | null {
  const { deployment, tasks } = stage;
  const failed = targetsOf(deployment, tasks).find(({ actual }) => actual === 'failed');
  if (failed && (deployment.status === 'failed' || isUnderWay(deployment.status)))
    return `task ${shortId(failed)} failed`;
  if (isDeleted(stage)) return 'the service was deleted';
  return isUnderWay(deployment.status) ? awaited(stage, replicas) : null;
}

function awaited({ deployment, tasks }: Stage, replicas: Range): string | null {
  const { old_active: old, target_active: targets, target_healthy: healthy } = countTasks(deployment, tasks);
  if (healthy < targets) return `waiting for ${plural(targets - healthy, 'new task')} to be healthy`;
  if (exactValue(replicas) === null) return null;

  const next = pass({ ...deployment, replicas: replicas.min }, tasks);
  if (next.create > 0 || next.stop.length > 0 || next.ends) return 'waiting for the next pass';
  if (targets === 0) return 'stuck: there is no room to surge, and the controller never stops a task first';
  return oldOf(deployment, tasks).length - old >= healthy
    ? 'stuck: old tasks that ended earlier count against the healthy new ones'
    : 'stuck: an old task is unavailable, so stopping another would break the floor';
}

/** `replicas` is null where the deployment's budgets do not apply. */
export function capacityOf({ deployment, tasks }: Stage, replicas: Range | null): Capacity {
  const plus = (budget: number): Range | null =>
    replicas && { min: Math.max(0, replicas.min + budget), max: Math.max(0, replicas.max + budget) };
  const group = (version: number, role: Group['role'], members: Task[]): Group => ({
    id: groupId(version),
    role,
    size: members.filter(isActive).length,
    available: members.filter((task) => isAvailable(deployment, task)).length,
  });
  return {
    desired: replicas && exactValue(replicas),
    floor: plus(-deployment.maxUnavailable),
    ceiling: plus(deployment.maxSurge),
    available: countTasks(deployment, tasks).available,
    from: 'tasks',
    groups: [
      group(deployment.toVersion, 'new', targetsOf(deployment, tasks)),
      group(deployment.fromVersion, 'stable', oldOf(deployment, tasks)),
    ],
  };
}
