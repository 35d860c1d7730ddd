// The decisions that a sync's lines report.
import type { Decision } from '../../../core/frame.js';
import { selectorNames } from '../api/routing.js';
import { type ObservedDecision, resizeDecision, statusDecisions, stepDecision, trafficDecision } from '../compare.js';
import type { ServiceRole } from '../model/state.js';
import type { RolloutSpec } from '../rollout.js';
import { recordedWeight } from '../status.js';
import type { SyncState } from './estimate.js';

export function decisionsIn({ sync, read, status, sizing }: SyncState): ObservedDecision[] {
  const decisions = sizing.writes.map(({ hash, from, to, ref }): ObservedDecision => ({
    seen: resizeDecision(hash, from, to),
    ref,
  }));

  const done = sync.stepDone;
  if (done && !sync.error && done.fact.index !== read.currentStepIndex)
    decisions.push({ seen: stepDecision(done.fact.index), ref: done });

  // The router's own line is preferred, since the status only follows it.
  const weight = sync.weights.find(({ fact }) => fact.router) ?? sync.weights[0];
  const from = weight && recordedWeight(read);
  if (weight && (weight.fact.router || weight.fact.to !== (from ?? 0)))
    decisions.push({ seen: trafficDecision('weight', from ?? null, weight.fact.to), ref: weight });

  for (const ref of sync.selectors)
    decisions.push({ seen: trafficDecision(ref.fact.service, ref.fact.from, ref.fact.to), ref });

  const patch = status !== read && sync.patches.at(-1);
  if (patch) for (const seen of statusDecisions(read, status)) decisions.push({ seen, ref: patch });
  return decisions;
}

export const isSelectorChange = ({ kind, target }: Decision): boolean => kind === 'traffic' && target !== 'weight';

/** The roles of the Services that the manifest or the status names, or that the status is seen to follow. */
export function serviceRoles(
  views: readonly SyncState[],
  spec: RolloutSpec | null,
): Map<string | undefined, ServiceRole> {
  const named = Object.entries(selectorNames({ spec: spec ?? {}, status: {} }, 'Service'));
  const roles = new Map<string | undefined, ServiceRole>(named.map(([role, name]) => [name, role as ServiceRole]));
  for (const { sync, read, status } of views) {
    if (status === read) continue;
    const { canary, stable } = status.canary?.weights ?? {};
    roles.set(canary?.serviceName, 'canary').set(stable?.serviceName, 'stable');

    const [switched, another] = sync.selectors;
    const active = status.blueGreen?.activeSelector !== read.blueGreen?.activeSelector;
    const preview = status.blueGreen?.previewSelector !== read.blueGreen?.previewSelector;
    if (switched && !another && active !== preview) roles.set(switched.fact.service, active ? 'active' : 'preview');
  }
  return roles;
}
