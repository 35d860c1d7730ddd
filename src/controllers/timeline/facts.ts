// What a timeline says: an orchestrator's, with its tasks, or the open one that any deploy system can write.
import { subjectOf } from '../../core/observation.js';
import type { Instant } from '../../core/time.js';
import type { Budget } from '../../kubernetes/budgets.js';

export const DEPLOYMENT_STATUSES = [
  'pending',
  'running',
  'paused',
  'rolling_back',
  'succeeded',
  'failed',
  'rolled_back',
] as const;
export const DESIRED_STATUSES = ['running', 'stopped', 'removed'] as const;
export const ACTUAL_STATUSES = [
  'pending',
  'assigned',
  'pulling',
  'created',
  'starting',
  'running',
  'healthy',
  'unhealthy',
  'stopping',
  'stopped',
  'failed',
  'removed',
] as const;
export const COUNTERS = ['old_active', 'target_active', 'target_healthy', 'pending_stops', 'available'] as const;

export type TaskDeploymentStatus = (typeof DEPLOYMENT_STATUSES)[number];
export type DesiredStatus = (typeof DESIRED_STATUSES)[number];
export type ActualStatus = (typeof ACTUAL_STATUSES)[number];
export type Counters = Record<(typeof COUNTERS)[number], number>;

/** One service's move from one version to another. A rollback is a deployment of its own. */
export interface TaskDeployment {
  id: string;
  fromVersion: number;
  toVersion: number;
  status: TaskDeploymentStatus;
  maxSurge: number;
  maxUnavailable: number;
  createdAt: Instant | null;
  updatedAt: Instant | null;
  startedAt: Instant | null;
  completedAt: Instant | null;
}

/** The controller writes `desired`; the task's node reports `actual`. */
export interface Task {
  id: string;
  version: number;
  image: string | null;
  desired: DesiredStatus;
  actual: ActualStatus;
  failureReason: string | null;
  createdAt: Instant | null;
  updatedAt: Instant | null;
  startedAt: Instant | null;
}

/** A snapshot of a deployment and all its service's tasks. Any number of passes may lie between two of them. */
export interface Stage {
  type: 'stage';
  takenAt: Instant | null;
  deployment: TaskDeployment;
  /** As recorded, which the tasks may contradict. */
  counters: Partial<Counters>;
  tasks: Task[];
}

/** A deployment's record without its tasks. */
export interface LoneDeployment {
  type: 'deployment';
  deployment: TaskDeployment;
}

/** An operation that the control plane turned down. */
export interface RefusedOperation {
  type: 'refusal';
  attempt: string;
  error: string;
}

export const ROW_STATUSES = [
  'pending',
  'in-progress',
  'paused',
  'completed',
  'failed',
  'aborted',
  'rolled-back',
] as const;

export type RowStatus = (typeof ROW_STATUSES)[number];

/** A line of the open timeline: one service at one moment. Null is what it leaves out. */
export interface TimelineRow {
  type: 'row';
  revision: string;
  status: RowStatus;
  desired: number;
  available: number;
  total: number | null;
  maxUnavailable: Budget | null;
  maxSurge: Budget | null;
}

export type TimelineFact = Stage | LoneDeployment | RefusedOperation | TimelineRow;

/** The subject of refusals, which name no service. */
export const NO_SERVICE = subjectOf('Timeline', '', '');

declare module '../../core/observation.js' {
  interface FactFamilies {
    timeline: TimelineFact;
  }
}
