// Holds what the controller wrote against what the model decides, the same way for a log and for API records.
import type { Decision } from '../../core/frame.js';
import type { ResolvedSpec } from './model/spec.js';
import type { RolloutState } from './model/state.js';
import { selectable, trafficWeight } from './model/traffic.js';
import type { Behaviours } from './model/releases.js';

/** A decision that was seen, and the part of the model that should make it. */
export interface ObservedDecision {
  seen: Decision;
  decide: (resolved: ResolvedSpec, state: RolloutState, behaviours: Behaviours) => Decision[];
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

export const observedWeight = (from: number | null, to: number): ObservedDecision => ({
  seen: routing('weight', from, to),
  decide: (resolved, state, behaviours) => [routing('weight', from, trafficWeight(resolved, state, behaviours))],
});

export const observedSelector = (service: string, from: string | null, to: string): ObservedDecision => ({
  seen: routing(service, from, to),
  decide: (_, state) => selectable(state).map((hash) => routing(service, from, hash)),
});

export const includes = (expected: readonly Decision[], seen: Decision): boolean =>
  expected.some(({ target, to }) => target === seen.target && to === seen.to);
