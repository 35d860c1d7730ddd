import type { ActualStatus, DesiredStatus, TaskDeploymentStatus } from '../facts.js';

/** Each state, and those one step from it. Staying put is always allowed. */
export type TransitionTable<State extends string> = Record<State, readonly State[]>;

export const ENDED: readonly ActualStatus[] = ['stopped', 'failed', 'removed'];

export const ACTUAL: TransitionTable<ActualStatus> = {
  pending: ['assigned', ...ENDED],
  assigned: ['pulling', 'created', 'running', 'healthy', 'unhealthy', 'stopping', ...ENDED],
  pulling: ['created', 'running', 'stopping', ...ENDED],
  created: ['starting', 'running', 'stopping', ...ENDED],
  starting: ['running', 'stopping', ...ENDED],
  running: ['healthy', 'unhealthy', 'stopping', ...ENDED],
  healthy: ['running', 'unhealthy', 'stopping', ...ENDED],
  unhealthy: ['running', 'healthy', 'stopping', ...ENDED],
  stopping: ENDED,
  stopped: ['removed'],
  failed: ['removed'],
  removed: [],
};

export const DESIRED: TransitionTable<DesiredStatus> = {
  running: ['stopped', 'removed'],
  stopped: ['removed'],
  removed: [],
};

export const DEPLOYMENT: TransitionTable<TaskDeploymentStatus> = {
  pending: ['running', 'rolling_back', 'succeeded', 'failed', 'rolled_back'],
  running: ['succeeded', 'failed', 'paused'],
  paused: ['running', 'failed'],
  rolling_back: ['rolled_back', 'failed', 'paused'],
  succeeded: [],
  failed: [],
  rolled_back: [],
};

const REPORTABLE: readonly ActualStatus[] = ['pulling', 'created', 'running', 'healthy', 'unhealthy', ...ENDED];

export const isTerminal = (status: TaskDeploymentStatus): boolean => DEPLOYMENT[status].length === 0;

/** The controller passes over these, and no others. */
export const isUnderWay = (status: TaskDeploymentStatus): boolean => status !== 'paused' && !isTerminal(status);

export const isSuccess = (status: TaskDeploymentStatus): boolean => status === 'succeeded' || status === 'rolled_back';

export const isState = <State extends string>(table: TransitionTable<State>, text: string): text is State =>
  Object.hasOwn(table, text);

export const canStep = <State extends string>(table: TransitionTable<State>, from: State, to: State): boolean =>
  from === to || table[from].includes(to);

/** In any number of steps, which is all that two snapshots can show. */
export function canReach<State extends string>(table: TransitionTable<State>, from: State, to: State): boolean {
  const reached = new Set([from]);
  for (const state of reached) for (const next of table[state]) reached.add(next);
  return reached.has(to);
}

/** Whether the control plane takes a node's report about a task. */
export function acceptsReport(desired: DesiredStatus, actual: ActualStatus, report: ActualStatus): boolean {
  if (!REPORTABLE.includes(report)) return false;
  if (actual === 'removed') return report === actual;
  if (desired !== 'running') return ENDED.includes(report);
  return ENDED.includes(actual) ? report === actual : canStep(ACTUAL, actual, report);
}
