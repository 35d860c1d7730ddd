import type { RuleConfig } from '../core/policy.js';
import type { SourceRef } from '../core/record.js';
import type { Cause, Evidence, Severity, Update } from '../core/report.js';
import type { Moment } from '../core/segment.js';
import type { Instant } from '../core/time.js';

/** One invariant over a workload's frames. */
export interface Rule {
  id: string;
  watch(report: (finding: RawFinding) => void, config: RuleConfig): Watcher;
}

/** Is pushed one segment's moments in order, and keeps bounded state. */
export interface Watcher {
  next(moment: Moment): void;
  /** `at` is when the record ends, which may be long after the last frame. `updates` are the segment's. */
  end?(at: Instant | null, updates: readonly Update[]): void;
}

/** A finding, before it has an id, paths and a known fault. */
export interface RawFinding {
  /** Where it began: this gives the update, the strategy and the controller's version. */
  began: Moment;
  /** Tells it from other findings of the rule that begin in the same second. */
  key?: string;
  severity: Severity;
  cause: Cause;
  message: string;
  why?: string;
  advice?: string;
  from: Instant | null;
  to: Instant | null;
  ongoing?: boolean;
  facts?: Record<string, unknown>;
  evidence: RawEvidence[];
  /** Traits of the behaviour, which the catalogue of known faults matches on. */
  tags?: readonly string[];
}

export interface RawEvidence {
  role: Evidence['role'];
  ref: SourceRef;
  at: Instant | null;
  text: string;
}

export const cite = (role: RawEvidence['role'], { ref, at, text }: Omit<RawEvidence, 'role'>): RawEvidence => ({
  role,
  ref,
  at,
  text,
});

/** Keeps the first few and the latest, so that a finding cites a handful of lines however long it lasts. */
export function keepFew<T>(kept: T[], item: T, most = 6): void {
  if (kept.length < most) kept.push(item);
  else kept[most - 1] = item;
}
