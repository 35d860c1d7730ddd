// Holds what the controller wrote against what the model decides, the same way for a log and for API records.
import type { Decision } from '../../domain/frame.js';
import type { Resize } from '../../models/argo/old-replica-sets.js';

export const resizeDecision = ({ hash, from, to }: Omit<Resize, 'from'> & { from: number | null }): Decision => ({
  kind: 'resize',
  target: hash,
  from,
  to,
});

export const stepDecision = (index: number): Decision => ({ kind: 'step', target: 'step', from: index - 1, to: index });

export const weightDecision = (from: number | null, to: number): Decision => ({
  kind: 'traffic',
  target: 'weight',
  from,
  to,
});

export const selectorDecision = (service: string, from: string | null, to: string): Decision => ({
  kind: 'traffic',
  target: service,
  from,
  to,
});

export const includes = (expected: readonly Decision[], seen: Decision): boolean =>
  expected.some(({ target, to }) => target === seen.target && to === seen.to);
