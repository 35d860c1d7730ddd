// What an orchestrator's deployment timeline says.
import { subjectOf } from './observation.js';
import type { Instant } from './time.js';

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

export type DeploymentStatus = (typeof DEPLOYMENT_STATUSES)[number];
export type DesiredStatus = (typeof DESIRED_STATUSES)[number];
export type ActualStatus = (typeof ACTUAL_STATUSES)[number];
export type Counters = Record<(typeof COUNTERS)[number], number>;

/** One service's move from one version to another. A rollback is a deployment of its own. */
export interface Deployment {
  id: string;
  fromVersion: number;
  toVersion: number;
  status: DeploymentStatus;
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
  deployment: Deployment;
  /** As recorded, which the tasks may contradict. */
  counters: Partial<Counters>;
  tasks: Task[];
}

/** A deployment's record without its tasks. */
export interface LoneDeployment {
  type: 'deployment';
  deployment: Deployment;
}

/** An operation that the control plane turned down. */
export interface Refusal {
  type: 'refusal';
  attempt: string;
  error: string;
}

export type TimelineFact = Stage | LoneDeployment | Refusal;

/** The subject of refusals, which name no service. */
export const NO_SERVICE = subjectOf('Timeline', '', '');
