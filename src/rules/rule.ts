import type { Aspect, Damage } from '../core/damage.js';
import type { SourceNote } from '../core/events.js';
import type { Frame } from '../core/frame.js';
import type { Observation } from '../core/observation.js';
import type { RuleConfig } from '../core/policy.js';
import { type Range, UNKNOWN } from '../core/range.js';
import { type Source, type SourceRef, refOf } from '../core/record.js';
import type { GateFact } from '../core/recording.js';
import type { Cause, Evidence, Severity } from '../core/report.js';
import type { TracedUpdate } from '../core/segment.js';
import type { Instant } from '../core/time.js';

/** One invariant. `State` is data that `structuredClone` copies; it is bounded, and saved with each checkpoint. */
export interface Rule<State = unknown> {
  id: string;
  /** A finding that begins where the record of one of these is damaged is no error. */
  restsOn?: readonly Aspect[];
  init(): State;
  /** It is also given the frames of syncs that only repeat the one before. */
  readsRepeats?: true;
  /** Takes a workload's next frame, and reports the findings that it closes. */
  frame(state: State, frame: Frame, context: RuleContext): void;
  /** Reports the findings that are still open at `now`, which may be long after the last frame. Changes no state. */
  tick(state: State, now: Instant | null, context: RuleContext): void;
  /** Takes each update once it has ended, or the record has. */
  update?(update: TrackedUpdate, now: Instant | null, context: RuleContext): void;
  /** Takes all that one controller logged about its own process. */
  process?(lines: readonly Observation[], context: RuleContext): void;
  /** Takes each reason that a recording gives for the failure of its gate. */
  gate?(failure: Observation<GateFact>, context: RuleContext): void;
  /** Takes the account of each input. */
  input?(source: Source, context: RuleContext): void;
}

export interface RuleContext {
  config: RuleConfig;
  report: (finding: RawFinding) => void;
  /** What last set the controller in motion, if that was not long before the frame. */
  triggers: (frame: Frame) => RawEvidence[];
}

/** A place in a workload's history. */
export interface Origin extends Pick<Frame, 'at' | 'ref' | 'update' | 'damage'> {
  updateKey: string | undefined;
  versions: Range;
}

export const originOf = ({ at, ref, update, damage, progress, controller }: Frame): Origin => ({
  at,
  ref: refOf(ref),
  update,
  damage,
  updateKey: progress?.key,
  versions: controller.versions,
});

/** For a finding about no one workload. */
export const originAt = (ref: SourceRef, at: Instant | null): Origin => ({
  at,
  ref,
  update: null,
  damage: [],
  updateKey: undefined,
  versions: UNKNOWN,
});

/** An update, with its first frame and its latest. */
export interface TrackedUpdate extends TracedUpdate {
  first: Origin;
  last: Pick<Frame, 'at' | 'ref' | 'blocker' | 'condition'>;
}

/** A finding, before it has an id, paths and a known fault. */
export interface RawFinding {
  began: Origin;
  /** The damage that its proof rests on, or null for none. By default that is looked for where it began. */
  doubt?: Damage | null;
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
  /** What kind of behaviour it is, which the known faults match on. */
  tags?: readonly string[];
}

export interface RawEvidence extends SourceNote {
  role: Evidence['role'];
}

export const cite = (role: RawEvidence['role'], { ref, at, text }: SourceNote): RawEvidence => ({
  role,
  ref: refOf(ref),
  at,
  text,
});

export const MOST_CITED = 6;

/** Keeps the first few and the latest, so that a finding cites a handful of lines however long it lasts. */
export function keepFew<T>(kept: T[], item: T, most = MOST_CITED): void {
  if (kept.length < most) kept.push(item);
  else kept[most - 1] = item;
}
