// Holds a write that was seen against a model. A controller reads from caches, so it may have read an older state.
import type { CheckedDecision, Decision, DecisionKind } from './frame.js';
import type { SourceRef } from './record.js';

export const DECISION_KINDS: readonly DecisionKind[] = ['resize', 'step', 'traffic', 'status'];

export const includesDecision = (expected: readonly Decision[], seen: Decision): boolean =>
  expected.some(({ target, to }) => target === seen.target && to === seen.to);

export interface DecisionCheck<Read> {
  seen: Decision;
  ref: SourceRef;
  /** What the sync may have read: the latest state first, and then the stale ones. */
  reads: Iterable<Read>;
  /** The model's writes of the same kind. */
  predict: (read: Read) => Decision[];
  /** The record shows all that the sync can have read, so that a mismatch is a divergence. */
  certain: boolean;
}

/** Also returns the read that explains the write, or else the latest. */
export function checkDecision<Read>({ seen, ref, reads, predict, certain }: DecisionCheck<Read>): {
  decision: CheckedDecision;
  read: Read | undefined;
} {
  let latest: { read: Read; expected: Decision[] } | undefined;
  for (const read of reads) {
    const expected = predict(read);
    if (includesDecision(expected, seen))
      return { decision: { seen, ref, expected, result: 'reproduced', stale: latest !== undefined }, read };
    latest ??= { read, expected };
  }
  const result = certain && latest ? 'diverged' : 'undetermined';
  return { decision: { seen, ref, expected: latest?.expected ?? [], result, stale: false }, read: latest?.read };
}

/** For a decision that the model cannot be held to. */
export const excused = (decision: CheckedDecision): CheckedDecision =>
  decision.result === 'diverged' ? { ...decision, result: 'undetermined' } : decision;
