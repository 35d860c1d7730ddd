// Holds what the controller wrote against what the model decides, the same way for a log and for API records.
import type { Decision } from '../../domain/frame.js';
import type { Plan } from '../../models/argo/plan.js';
import type { RolloutState } from '../../models/argo/state.js';
import { selectable, trafficWeight } from '../../models/argo/traffic.js';
import type { Traits } from '../../models/argo/traits.js';

/** A decision that was seen, and the part of the model that should make it. */
export interface Made {
  seen: Decision;
  decide: (plan: Plan, state: RolloutState, traits: Traits) => Decision[];
}

export const resizeDecision = ({ hash, from, to }: { hash: string; from: number | null; to: number }): Decision => ({
  kind: 'resize',
  target: hash,
  from,
  to,
});

export const stepDecision = (index: number): Decision => ({ kind: 'step', target: 'step', from: index - 1, to: index });

const routing = (target: string, from: Decision['from'], to: Decision['to']): Decision => ({
  kind: 'traffic',
  target,
  from,
  to,
});

export const weightMade = (from: number | null, to: number): Made => ({
  seen: routing('weight', from, to),
  decide: (plan, state, traits) => [routing('weight', from, trafficWeight(plan, state, traits))],
});

export const selectorMade = (service: string, from: string | null, to: string): Made => ({
  seen: routing(service, from, to),
  decide: (_, state) => selectable(state).map((hash) => routing(service, from, hash)),
});

export const includes = (expected: readonly Decision[], seen: Decision): boolean =>
  expected.some(({ target, to }) => target === seen.target && to === seen.to);
