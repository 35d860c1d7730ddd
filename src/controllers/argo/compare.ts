// What the model says of a write that was seen, the same way for a log and for API records.
import type { Decision } from '../../core/frame.js';
import type { SourceRef } from '../../core/record.js';
import type { Instant } from '../../core/time.js';
import { reconcile } from './model/reconcile.js';
import type { ResolvedSpec } from './model/spec.js';
import type { RolloutState, ServiceRole } from './model/state.js';
import { isGate } from './model/steps.js';
import type { RolloutStatus } from './rollout.js';
import { stableHash } from './status.js';

export interface ObservedDecision {
  seen: Decision;
  ref: SourceRef;
  /** For a change of selector: which of the Rollout's Services it is. */
  role?: ServiceRole;
}

/** The arguments of one call of `reconcile`. */
export interface SyncInput {
  spec: ResolvedSpec;
  state: RolloutState;
  now: Instant | null;
}

export const resizeDecision = (hash: string, from: number | null, to: number): Decision => ({
  kind: 'resize',
  target: hash,
  from,
  to,
});

export const stepDecision = (index: number): Decision => ({ kind: 'step', target: 'step', from: index - 1, to: index });

export const trafficDecision = (target: string, from: Decision['from'], to: Decision['to']): Decision => ({
  kind: 'traffic',
  target,
  from,
  to,
});

const statusDecision = (target: string, from: string | null, to: string): Decision => ({
  kind: 'status',
  target,
  from,
  to,
});

/** The pause, promotion or abort in a change of status. Only the controller writes these. */
export function statusDecisions(before: RolloutStatus, after: RolloutStatus): Decision[] {
  const decisions: Decision[] = [];
  for (const { reason } of after.pauseConditions ?? []) {
    if (reason && !before.pauseConditions?.some((pause) => pause.reason === reason))
      decisions.push(statusDecision('pause', null, reason));
  }
  const stable = stableHash(after);
  if (stable && stable !== stableHash(before))
    decisions.push(statusDecision('promotion', stableHash(before) ?? null, stable));
  // A user sets `abort` alone, and the controller adds the time.
  if (after.abort && after.abortedAt && !before.abort && after.abortedAt !== before.abortedAt)
    decisions.push(statusDecision('abort', null, 'true'));
  return decisions;
}

/** The state with the written object as the write itself shows it to have been. */
function beforeWrite(state: RolloutState, { seen, role }: ObservedDecision): RolloutState {
  if (role) {
    const known = state.selectors[role] === seen.to ? null : state.selectors[role];
    return { ...state, selectors: { ...state.selectors, [role]: seen.from ?? known ?? null } };
  }
  // Routers also log a weight that they already have, so the model has to state its weight in any case.
  return seen.kind === 'traffic' ? { ...state, weight: NaN } : state;
}

/** The model's resizes; or, for another kind of decision, its writes to the same target. */
export function predict(observed: ObservedDecision, { spec, state, now }: SyncInput): Decision[] {
  const { seen, role } = observed;
  const { kind } = seen;
  const writes = reconcile(spec, beforeWrite(state, observed), now).writes.filter((write) => write.kind === kind);
  if (kind === 'resize' || kind === 'step') return writes as Decision[];
  return writes.filter(({ target }) => target === (role ?? seen.target)).map(({ to }) => ({ ...seen, to }));
}

const RESULTS = ['Successful', 'Failed', 'Error', 'Inconclusive'];

/** The decision follows from something that the model is not given: a result that is not on record, or the deadline. */
export function lacksInput({ seen }: ObservedDecision, { spec, state }: SyncInput): boolean {
  const hasResult = (phase: string | undefined): boolean => RESULTS.includes(phase ?? '');
  if (seen.kind === 'step') return isGate(spec.steps[Number(seen.from)]) && !hasResult(state.runs.step);
  const followsResult =
    seen.target === 'abort' || (seen.target === 'pause' && String(seen.to).startsWith('Inconclusive'));
  if (seen.kind === 'status' && followsResult)
    return (
      spec.deadlineAborts || !Object.values(state.runs).some((phase) => hasResult(phase) && phase !== 'Successful')
    );
  if (seen.kind === 'resize' || spec.strategy !== 'blue-green') return false;
  const gate = state.status.activeSelector === spec.template ? 'post-promotion' : 'pre-promotion';
  const isSet = gate === 'pre-promotion' ? spec.prePromotionAnalysis : spec.postPromotionAnalysis;
  return isSet && !hasResult(state.runs[gate]);
}
