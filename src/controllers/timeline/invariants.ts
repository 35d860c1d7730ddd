// What must hold within one record of a deployment, and from one record to the next.
import type { Violation } from '../../core/frame.js';
import { type Instant, later } from '../../core/time.js';
import { COUNTERS, type Stage, type Task, type TaskDeployment } from './facts.js';
import { countTasks, hasEnded, isActive, oldOf, targetsOf } from './model/counters.js';
import { successOf } from './model/pass.js';
import {
  ACTUAL,
  DEPLOYMENT,
  DESIRED,
  acceptsReport,
  canReach,
  isSuccess,
  isTerminal,
  isUnderWay,
} from './model/transitions.js';
import { type StageDiff, isAfter, shortId } from './stage-diff.js';

/** A violation, before it is tied to a line. */
export type Flaw = Omit<Violation, 'ref'>;

const illegal = (key: string, shows: string, message: string): Flaw => ({
  rule: 'illegal-transition',
  key,
  shows,
  message,
  advice: 'Find the write that did this: the control plane should have refused it.',
  cause: 'controller',
  basis: 'stored',
});

const inconsistent = (key: string, shows: string, message: string): Flaw => ({
  rule: 'inconsistent-status',
  key,
  shows,
  message,
  cause: 'unknown',
  basis: 'stored',
});

export function* checkStage({ deployment, tasks, counters, takenAt }: Stage): Generator<Flaw> {
  const counted = countTasks(deployment, tasks);
  for (const name of COUNTERS) {
    if (counters[name] === undefined || counters[name] === counted[name]) continue;
    yield {
      ...inconsistent(
        name,
        `${name} ${counters[name]}, counted ${counted[name]}`,
        `The stage records ${name} ${counters[name]}, but its tasks give ${counted[name]}.`,
      ),
      advice: 'Check what writes the counters. The replay counts the tasks itself.',
    };
  }
  if ([deployment, ...tasks].some(({ updatedAt }) => isAfter(updatedAt, takenAt))) {
    yield inconsistent(
      'future',
      'a write later than the snapshot',
      'The stage holds an updated_at later than its own at_utc; the clock may have stepped.',
    );
  }
}

/** For the first stage that shows a deployment over. Tasks written since then say nothing about that moment. */
export function* checkSuccess({ deployment, tasks }: Stage): Generator<Flaw> {
  const { status, completedAt } = deployment;
  if (!isSuccess(status)) return;
  const early = (key: string, task: Task, state: string): Flaw =>
    illegal(
      `early-success/${key}`,
      `${status}, with task ${shortId(task)} ${task.actual}`,
      `Deployment ${shortId(deployment)} is ${status} while task ${shortId(task)} is ${state}.`,
    );

  const old = oldOf(deployment, tasks).find((task) => isActive(task) && !isAfter(task.createdAt, completedAt));
  if (old) yield early('old', old, 'still active on the old version');
  const unready = targetsOf(deployment, tasks).find(
    (task) =>
      !isAfter(task.updatedAt, completedAt) &&
      (task.actual === 'failed' || (isActive(task) && task.actual !== 'healthy')),
  );
  if (unready) yield early('target', unready, `${unready.actual}, not healthy`);
  if (status !== successOf(deployment)) {
    yield inconsistent(
      'direction',
      status,
      `A move from version ${deployment.fromVersion} to ${deployment.toVersion} ends as ${successOf(deployment)}, not ${status}.`,
    );
  }
}

const DEPLOYMENT_FIELDS = {
  fromVersion: 'from_version',
  toVersion: 'to_version',
  maxSurge: 'max_surge',
  maxUnavailable: 'max_unavailable',
  createdAt: 'created_at',
  startedAt: 'started_at',
  completedAt: 'completed_at',
};
const TASK_FIELDS = { version: 'version', image: 'image', createdAt: 'created_at', startedAt: 'started_at' };

/** `fixed` names the fields that keep their value once they have one. */
function* checkFields<T extends TaskDeployment | Task>(
  kind: string,
  was: T,
  now: T,
  fixed: Partial<Record<keyof T, string>>,
): Generator<Flaw> {
  const what = `${kind} ${shortId(now)}`;
  for (const field in fixed) {
    if (was[field] !== null && was[field] !== now[field])
      yield inconsistent(
        `${kind}/${field}`,
        `${what}: another ${fixed[field]}`,
        `The ${fixed[field]} of ${what} changed after it was set.`,
      );
  }
  if (isAfter(was.updatedAt, now.updatedAt))
    yield inconsistent(
      `${kind}/updatedAt`,
      `${what}: an earlier updated_at`,
      `The updated_at of ${what} went back; the clock may have stepped.`,
    );
}

export function* checkDeployment(was: TaskDeployment, now: TaskDeployment): Generator<Flaw> {
  if (!canReach(DEPLOYMENT, was.status, now.status)) {
    const why = isTerminal(was.status) ? `${was.status} is final` : 'no steps lead there';
    yield illegal(
      `deployment/${was.status}/${now.status}`,
      `deployment ${was.status}→${now.status}`,
      `Deployment ${shortId(now)} went from ${was.status} to ${now.status}, but ${why}.`,
    );
  }
  // A deployment that was paused has a completed_at that is not final.
  const { completedAt, ...whileOpen } = DEPLOYMENT_FIELDS;
  yield* checkFields('deployment', was, now, isTerminal(was.status) ? { ...whileOpen, completedAt } : whileOpen);
}

export interface Sighting {
  deployment: TaskDeployment;
  at: Instant | null;
}

/** A service has one deployment under way at a time. */
export function* checkOverlap(a: Sighting, b: Sighting): Generator<Flaw> {
  const bothExist = later(a.deployment.createdAt, b.deployment.createdAt);
  const outlasts = ({ deployment, at }: Sighting): boolean =>
    isAfter(isUnderWay(deployment.status) ? at : deployment.completedAt, bothExist);
  const wasOpen = (open: Sighting, other: Sighting): boolean =>
    outlasts(open) && isAfter(other.deployment.createdAt, open.deployment.createdAt);
  if (wasOpen(a, b) || wasOpen(b, a)) {
    yield illegal(
      'overlap',
      'two deployments under way',
      `Deployments ${shortId(a.deployment)} and ${shortId(b.deployment)} were under way at once.`,
    );
  }
}

export function* checkTasks({ before, after, changes }: StageDiff): Generator<Flaw> {
  for (const { was, now } of changes) {
    if (!was) continue;
    const moved = (field: 'actual' | 'desired'): Flaw =>
      illegal(
        `${field}/${was[field]}/${now[field]}`,
        `task ${shortId(now)} ${was[field]}→${now[field]}`,
        `The ${field} status of task ${shortId(now)} went from ${was[field]} to ${now[field]}, but no steps lead there.`,
      );
    // Once a task is told to stop, reports of how it ended bypass the table.
    if (!canReach(ACTUAL, was.actual, now.actual) && !acceptsReport(now.desired, was.actual, now.actual))
      yield moved('actual');
    if (!canReach(DESIRED, was.desired, now.desired)) yield moved('desired');
    yield* checkFields('task', was, now, TASK_FIELDS);
  }
  // Finished tasks may be pruned.
  const kept = new Set(after.tasks.map(({ id }) => id));
  const lost = before.tasks.find((task) => !kept.has(task.id) && !hasEnded(task));
  if (lost) {
    yield {
      ...inconsistent(
        'vanished',
        `task ${shortId(lost)} is missing`,
        `Task ${shortId(lost)} was ${lost.actual}, and the next stage does not list it.`,
      ),
      rule: 'record-gap',
    };
  }
}
