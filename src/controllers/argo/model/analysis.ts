// When analyses start, and what their results do to the update.
import { isWithinRollbackWindow } from './promotion.js';
import { INCONCLUSIVE, type RunRole, isPromoted, pauseFor } from './state.js';
import { isGate } from './steps.js';
import { type SyncContext, abort, addPause, isAborted } from './sync.js';

/** No analysis runs in an abort, a full promotion, a first deploy or a fast rollback. */
export function skipsAnalysis(sync: SyncContext): boolean {
  const { spec, read, newRS } = sync;
  const { promoteFull, stableRS } = read.status;
  const isWaitingToGo = newRS !== undefined && newRS.scaleDownAt !== null;
  return isAborted(sync) || promoteFull || stableRS === null || isWaitingToGo || isWithinRollbackWindow(spec, read);
}

export function reconcileCanaryRuns(sync: SyncContext): void {
  const { spec, read } = sync;
  const { stepIndex, pauses } = read.status;
  if (skipsAnalysis(sync) || isPromoted(read.status)) {
    sync.next.runs = {};
    return;
  }
  if (isGate(spec.steps[stepIndex]) && !pauses.length) reconcileRun(sync, 'step');
  if (spec.backgroundFrom !== null && stepIndex >= spec.backgroundFrom) reconcileRun(sync, 'background');
}

/** Starts the run if there is none. One that failed aborts the update, and an inconclusive one pauses it. */
export function reconcileRun(sync: SyncContext, role: RunRole): void {
  const { spec, read, next } = sync;
  const { status } = read;
  const phase = read.runs[role];
  if (pauseFor(status, INCONCLUSIVE)) return;

  const wasPromoted = status.controllerPause && (!status.pauses.length || spec.behaviours.replacesInconclusive);
  if (phase === undefined || (phase === 'Inconclusive' && wasPromoted)) {
    next.runs = { ...next.runs, [role]: 'Running' };
    sync.writes.push({ kind: 'analysis', target: role, from: phase ?? null, to: 'started' });
  } else if (phase === 'Inconclusive') {
    const isExperiment = role === 'step' && spec.steps[status.stepIndex]?.experiment;
    addPause(sync, isExperiment ? 'InconclusiveExperiment' : INCONCLUSIVE);
  } else if (phase === 'Failed' || phase === 'Error') abort(sync);
}
