// A sync of a blue-green Rollout.
import { plusSeconds } from '../../../core/time.js';
import { reconcileRun, skipsAnalysis } from './analysis.js';
import { isWithinRollbackWindow, promoteStable, resetStatus, templateChanged } from './promotion.js';
import { restartPods } from './restarts.js';
import { createNewReplicaSet, isHalted, scale } from './scaling.js';
import { select } from './services.js';
import { previewSize } from './sizes.js';
import { BLUE_GREEN_PAUSE, hasPassed, isFull, pauseFor, replicaSetNamed } from './state.js';
import { type SyncContext, addPause, clearPauses, hasCome, isAborted, setScaleDownDeadline } from './sync.js';

export function syncBlueGreen(sync: SyncContext, scalingEvent: boolean): void {
  const { spec } = sync;
  if (!scalingEvent) createNewReplicaSet(sync);
  if (sync.newRS) select(sync, 'preview', spec.template);
  if (templateChanged(sync) && !scalingEvent) return advanceBlueGreen(sync);
  restartPods(sync);
  scale(sync, scalingEvent);
  if (!isHalted(sync)) {
    pauseBeforeSwitch(sync);
    switchActiveService(sync);
  }
  reconcileRuns(sync);
  advanceBlueGreen(sync);
}

/** The pause and the analyses are skipped on a first deploy, a full promotion and a fast rollback. */
function isFastTracked({ spec, read, newRS }: SyncContext): boolean {
  const isWaitingToGo = newRS !== undefined && newRS.scaleDownAt !== null && !read.status.abort;
  const isActive = (read.selectors.active ?? spec.template) === spec.template;
  return isWaitingToGo || isActive || read.status.promoteFull || isWithinRollbackWindow(spec, read);
}

const isPreviewReady = ({ spec, read, newRS }: SyncContext): boolean => isFull(newRS, previewSize(spec, read.status));

const isAnalysed = ({ spec, read }: SyncContext): boolean =>
  !spec.prePromotionAnalysis || hasPassed(read.runs['pre-promotion']);

function isPauseOver(sync: SyncContext): boolean {
  const { status } = sync.read;
  const { promotionSeconds } = sync.spec;
  if (sync.pausing) return false;
  if (status.previewCheckpoint || promotionSeconds === 0) return true;
  const pause = pauseFor(status, BLUE_GREEN_PAUSE);
  if (!pause) return status.controllerPause;
  return (
    promotionSeconds < Infinity && pause.since !== null && hasCome(sync, plusSeconds(pause.since, promotionSeconds))
  );
}

function pauseBeforeSwitch(sync: SyncContext): void {
  const { status } = sync.read;
  if (isAborted(sync) || !isPreviewReady(sync)) return;
  if (isFastTracked(sync) || isPauseOver(sync)) {
    sync.next.status.pauses = status.pauses.filter(({ reason }) => reason !== BLUE_GREEN_PAUSE);
  } else if (isAnalysed(sync) && !status.controllerPause) addPause(sync, BLUE_GREEN_PAUSE);
}

function switchActiveService(sync: SyncContext): void {
  const { spec, read, newRS } = sync;
  if (!isFull(newRS, spec.replicas)) return;
  if (read.status.abort) select(sync, 'active', read.status.stableRS);
  else if (isFastTracked(sync) || (isPauseOver(sync) && isAnalysed(sync))) select(sync, 'active', spec.template);
}

function reconcileRuns(sync: SyncContext): void {
  const { spec, read, next, newRS } = sync;
  const { activeSelector, stableRS, previewCheckpoint } = read.status;
  if (skipsAnalysis(sync)) {
    next.runs = {};
    return;
  }
  if (activeSelector === spec.template) {
    const isDue = spec.postPromotionAnalysis && stableRS !== spec.template;
    if (isDue && (read.runs['post-promotion'] || isFull(newRS, spec.replicas))) reconcileRun(sync, 'post-promotion');
    return;
  }
  if (!spec.prePromotionAnalysis) return;
  const phase = read.runs['pre-promotion'];
  const isReady = previewCheckpoint || isPreviewReady(sync);
  if (!isReady && phase === 'Running' && spec.behaviours.cancelsPrePromotion) {
    next.runs = { ...next.runs, 'pre-promotion': 'Terminated' };
    sync.writes.push({ kind: 'analysis', target: 'pre-promotion', from: phase, to: 'cancelled' });
  } else if (isReady || phase) reconcileRun(sync, 'pre-promotion');
}

/** The status that the sync leaves. */
export function advanceBlueGreen(sync: SyncContext): void {
  const { spec, read, next, newRS } = sync;
  const { status } = next;
  status.previewSelector = next.selectors.preview ?? null;
  if (templateChanged(sync)) return resetStatus(sync);
  status.currentPodHash = spec.template;
  status.activeSelector = next.selectors.active ?? null;

  if (read.status.promoteFull || isWithinRollbackWindow(spec, read)) status.abort = false;
  if (read.status.promoteFull || isAborted(sync)) clearPauses(status);
  status.previewCheckpoint ||= newRS?.available === spec.previewReplicas && isAnalysed(sync) && isPauseOver(sync);

  const replaced = replicaSetNamed(read, read.status.activeSelector);
  // Later releases set the deadline when they first find the ReplicaSet old.
  if (replaced?.size && replaced.hash !== status.activeSelector && !spec.behaviours.delaysAbortScaleDown)
    setScaleDownDeadline(sync, replaced, spec.scaleDownDelaySeconds);
  if (isReadyForPromotion(sync)) promoteStable(sync);
}

function isReadyForPromotion(sync: SyncContext): boolean {
  const { spec, read, next, newRS, stable } = sync;
  const { activeSelector, stableRS } = next.status;
  if (stableRS === null || (stableRS !== spec.template && !stable)) return true;
  if (activeSelector !== spec.template) return false;
  if (read.status.promoteFull || isWithinRollbackWindow(spec, read)) return true;
  if (isAborted(sync)) return false;
  if (spec.behaviours.retiresStable && stable?.size) return false;
  return !spec.postPromotionAnalysis || newRS?.scaleDownAt !== null || hasPassed(read.runs['post-promotion']);
}
