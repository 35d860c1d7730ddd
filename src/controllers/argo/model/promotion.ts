// How an update begins and ends, for both strategies.
import type { ResolvedSpec } from './spec.js';
import { type RolloutState, isPromoted } from './state.js';
import { type SyncContext, clearPauses, updateReplicaSet } from './sync.js';

export const templateChanged = ({ spec, read }: SyncContext): boolean =>
  (read.status.currentPodHash ?? spec.template) !== spec.template;

/** Begins the update to the spec's template. A return to the stable revision skips the steps. */
export function resetStatus(sync: SyncContext): void {
  const { spec, read, next, newRS } = sync;
  const { status } = next;
  status.currentPodHash = spec.template;
  status.stepIndex = spec.template === status.stableRS || isWithinRollbackWindow(spec, read) ? spec.steps.length : 0;
  status.abort = false;
  status.promoteFull = false;
  status.previewCheckpoint = false;
  status.progress = null;
  clearPauses(status);
  next.runs = {};
  const latest = latestRevision(read);
  if (newRS && newRS.revision < latest) updateReplicaSet(sync, newRS.hash, { revision: latest + 1 });
  sync.writes.push({ kind: 'status', target: 'currentPodHash', from: read.status.currentPodHash, to: spec.template });
}

export const latestRevision = ({ replicaSets }: RolloutState): number =>
  replicaSets.reduce((latest, { revision }) => Math.max(latest, revision), 0);

/** The template's ReplicaSet is older than the stable one, with fewer than `rollbackWindow` others between them. */
export function isWithinRollbackWindow(spec: ResolvedSpec, { replicaSets, status }: RolloutState): boolean {
  if (!spec.rollbackWindow) return false;
  const target = replicaSets.findIndex(({ hash }) => hash === spec.template);
  const stable = replicaSets.findIndex(({ hash }) => hash === status.stableRS);
  return target >= 0 && target < stable && stable - target - 1 < spec.rollbackWindow;
}

/** Makes the current revision the stable one. */
export function promoteStable({ spec, read, next, writes }: SyncContext): void {
  const { status } = next;
  status.stableRS = spec.template;
  status.stepIndex = spec.steps.length;
  status.promoteFull = false;
  status.previewCheckpoint = false;
  clearPauses(status);
  next.runs = {};
  if (read.status.stableRS !== spec.template)
    writes.push({ kind: 'status', target: 'promotion', from: read.status.stableRS, to: spec.template });
}

/** With dynamic scaling, the template is the stable one again while its pods are not all back. */
export function isReturningToStable({ spec, read, newRS }: SyncContext): boolean {
  const { weights } = read.status;
  if (!spec.behaviours.sparesReferenced || !spec.dynamicStableScale || !isPromoted(read.status)) return false;
  return !!newRS && !!weights?.weight && weights.stable === newRS.hash && newRS.available < spec.replicas;
}
