// `progressDeadlineSeconds`: how long an update may go without progress.
import { sum } from '../../../core/collections.js';
import { plusSeconds } from '../../../core/time.js';
import { isFull, isPromoted } from './state.js';
import { isGate } from './steps.js';
import { type SyncContext, abort, hasCome, isAborted } from './sync.js';

function deadlineRuns(sync: SyncContext): boolean {
  const { spec, next, newRS, old } = sync;
  const { status } = next;
  const step = spec.steps[status.stepIndex];
  if (isAborted(sync) || spec.paused || step?.pause || isGate(step)) return false;
  if (status.pauses.length) return spec.behaviours.deadlineRunsInPause;
  if (!isPromoted(status) || !isFull(newRS, spec.replicas)) return true;
  return spec.strategy !== 'blue-green' && old.length > 0 && spec.behaviours.deadlineRunsInDelay;
}

export function checkProgressDeadline(sync: SyncContext): void {
  const { spec, read, next, newRS, now, writes } = sync;
  const { status } = next;
  if (now === null || spec.deadlineSeconds === Infinity || !deadlineRuns(sync)) {
    status.progress = null;
    return;
  }
  const updated = newRS?.size ?? 0;
  const others = sum(read.replicaSets, ({ size }) => size) - updated;
  const available = sum(read.replicaSets, (replicaSet) => replicaSet.available);
  const last = status.progress;
  const moved = status.stepIndex !== read.status.stepIndex || status.stableRS !== read.status.stableRS;
  const progressed = !last || moved || updated !== last.updated || others < last.others || available > last.available;
  const at = progressed ? now : last.at;
  const timedOut = hasCome(sync, plusSeconds(at, spec.deadlineSeconds));
  status.progress = { at, updated, available, others, timedOut };

  if (timedOut && !last?.timedOut) writes.push({ kind: 'status', target: 'deadline', from: null, to: 'passed' });
  if (timedOut && spec.deadlineAborts && !isPromoted(status)) abort(sync);
}
