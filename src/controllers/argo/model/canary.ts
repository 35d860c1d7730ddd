// A sync of a canary, with or without traffic routing.
import { reconcileCanaryRuns } from './analysis.js';
import { isWithinRollbackWindow, promoteStable, resetStatus, templateChanged } from './promotion.js';
import { restartPods } from './restarts.js';
import { reconcileRouter } from './routing.js';
import { createNewReplicaSet, scale } from './scaling.js';
import { reconcileCanaryServices, swapServices } from './services.js';
import { meetsThreshold } from './state.js';
import { pauseAtStep, stepCompletes } from './steps.js';
import { type SyncContext, clearPauses, isAborted, setScaleDownDeadline, stableOrNew } from './sync.js';

/** Returns false if the sync ends in an error, before its status is written. */
export function syncCanary(sync: SyncContext, scalingEvent: boolean): boolean {
  const { behaviours } = sync.spec;
  if (!scalingEvent) {
    if (templateChanged(sync)) {
      resetStatus(sync);
      return true;
    }
    createNewReplicaSet(sync);
  }
  if (restartPods(sync) && !behaviours.scalesAfterRestart) return false;
  reconcileCanaryServices(sync);
  if (!reconcileRouter(sync)) return false;
  reconcileCanaryRuns(sync);
  if (!sync.pausing && !scale(sync, scalingEvent)) pauseAtStep(sync);
  advanceCanary(sync);
  return true;
}

/** The status that the sync leaves: at most one of a reset, a promotion and a step. */
export function advanceCanary(sync: SyncContext): void {
  const { spec, read, next } = sync;
  const { status } = next;
  if (templateChanged(sync)) return resetStatus(sync);
  status.currentPodHash = spec.template;

  if (read.status.promoteFull || isWithinRollbackWindow(spec, read)) {
    status.abort = false;
    status.stepIndex = spec.steps.length;
    clearPauses(status);
  }
  if (isReadyForPromotion(sync)) return promoteCanary(sync);
  if (isAborted(sync)) {
    status.stepIndex = status.stableRS === spec.template ? spec.steps.length : 0;
    return clearPauses(status);
  }
  if (status.stepIndex !== read.status.stepIndex || !stepCompletes(sync)) return;
  status.stepIndex++;
  clearPauses(status);
  next.runs = { ...next.runs, step: undefined };
  sync.writes.push({ kind: 'step', target: 'step', from: read.status.stepIndex, to: status.stepIndex });
}

function isReadyForPromotion(sync: SyncContext): boolean {
  const { spec, newRS, next } = sync;
  if (!stableOrNew(sync)) return true;
  const available = newRS?.available ?? -1;
  const hasAll = spec.behaviours.promotesAtExactCount ? available === spec.replicas : available >= spec.replicas;
  const hasPods = hasAll || meetsThreshold(spec, available, spec.replicas);
  return !isAborted(sync) && hasPods && next.status.stepIndex >= spec.steps.length;
}

function promoteCanary(sync: SyncContext): void {
  const { spec, stable } = sync;
  const { delaysRoutedScaleDown, delaysAbortScaleDown } = spec.behaviours;
  // Later releases set the deadline when they first find the ReplicaSet old.
  if (stable && spec.strategy === 'routed-canary' && delaysRoutedScaleDown && !delaysAbortScaleDown)
    setScaleDownDeadline(sync, stable, spec.scaleDownDelaySeconds);
  if (spec.pingPong && sync.read.status.stableRS !== spec.template) swapServices(sync);
  promoteStable(sync);
}
