// The working state of one call of `reconcile`, and the writes that its phases make.
import type { ModelWrite } from '../../../core/model.js';
import { type Instant, plusSeconds } from '../../../core/time.js';
import type { ResolvedSpec } from './spec.js';
import {
  type ReplicaSetState,
  type Roles,
  type RolloutState,
  type Status,
  changed,
  copyOf,
  isPromoted,
  rolesOf,
} from './state.js';

/** Decisions follow `read`. A write changes only `next`, so most take effect one sync later. */
export interface SyncContext extends Roles {
  spec: ResolvedSpec;
  read: RolloutState;
  now: Instant | null;
  next: RolloutState;
  writes: ModelWrite[];
  requeueAt: Instant | null;
  /** This sync has added a pause. */
  pausing: boolean;
}

export function beginSync(spec: ResolvedSpec, read: RolloutState, now: Instant | null): SyncContext {
  const { newRS, stable, old } = rolesOf(spec, read);
  const next = copyOf(read);
  if (!spec.behaviours.abortsPromoted && isPromoted(read.status)) next.status.abort = false;
  return { spec, read, now, next, writes: [], requeueAt: null, pausing: false, newRS, stable, old };
}

/** As read, or since earlier in this sync. */
export const isAborted = ({ next }: SyncContext): boolean => next.status.abort;

/** The stable ReplicaSet, whether or not it is the new one too. */
export const stableOrNew = ({ stable, newRS, spec, read }: SyncContext): ReplicaSetState | undefined =>
  read.status.stableRS === spec.template ? newRS : stable;

/** Whether a time has come. If not, the controller asks to be woken then. */
export function hasCome(sync: SyncContext, time: Instant | null): boolean {
  if (time === null || sync.now === null) return false;
  if (time <= sync.now) return true;
  if (sync.requeueAt === null || time < sync.requeueAt) sync.requeueAt = time;
  return false;
}

export function updateReplicaSet({ next }: SyncContext, hash: string, changes: Partial<ReplicaSetState>): void {
  next.replicaSets = next.replicaSets.map((each) => (each.hash === hash ? changed(each, changes) : each));
}

/** Also notes the replicas that the size is for, which ends a scaling event. Returns whether the size changed. */
export function resize(sync: SyncContext, { hash, size, sizedFor }: ReplicaSetState, to: number): boolean {
  const { replicas } = sync.spec;
  if (to !== size || sizedFor !== replicas) updateReplicaSet(sync, hash, { size: to, sizedFor: replicas });
  if (to !== size) sync.writes.push({ kind: 'resize', target: hash, from: size, to });
  return to !== size;
}

export function setScaleDownDeadline(sync: SyncContext, { hash }: ReplicaSetState, seconds: number): void {
  const scaleDownAt = plusSeconds(sync.now ?? 0n, seconds);
  updateReplicaSet(sync, hash, { scaleDownAt });
  sync.writes.push({ kind: 'annotation', target: hash, from: null, to: 'set' });
  hasCome(sync, scaleDownAt);
}

export function removeScaleDownDeadline(sync: SyncContext, replicaSet: ReplicaSetState | undefined): void {
  if (!replicaSet || replicaSet.scaleDownAt === null) return;
  updateReplicaSet(sync, replicaSet.hash, { scaleDownAt: null });
  sync.writes.push({ kind: 'annotation', target: replicaSet.hash, from: null, to: 'removed' });
}

export function addPause(sync: SyncContext, reason: string): void {
  const { status } = sync.next;
  if (status.pauses.some((pause) => pause.reason === reason)) return;
  status.pauses = [...status.pauses, { reason, since: sync.now }];
  status.controllerPause = true;
  sync.pausing = true;
  sync.writes.push({ kind: 'status', target: 'pause', from: null, to: reason });
}

export function clearPauses(status: Status): void {
  status.pauses = [];
  status.controllerPause = false;
}

export function abort(sync: SyncContext): void {
  if (isAborted(sync)) return;
  sync.next.status.abort = true;
  sync.writes.push({ kind: 'status', target: 'abort', from: null, to: 'true' });
}
