// The lines of the files that `record` and `why` write.
import type { JsonObject } from './json.js';
import type { Time } from './report.js';
import type { Instant } from './time.js';

export const RECORDING_API = 'rollout-replay';
export const RECORDING_FORMAT = 1;

export interface RecordedEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED';
  arrived: Time;
  /** It was found by a listing, and nothing is known of the write that made it. */
  listed?: true;
  /** It came as a watch caught up, so its arrival says little of when it happened. */
  late?: true;
  object: JsonObject;
}

/** A stretch that a recording lacks. The observation's time is its end. */
export interface GapFact {
  type: 'gap';
  /** Null for what came before the recording. Otherwise all that follows starts from a new listing. */
  since: Instant | null;
  /** Null before a listing of `why`, which never promised what lies between its runs. */
  why: string | null;
  /** It is where a recording begins or ends, which makes a gap only beside another recording. */
  edge?: 'start' | 'end';
}

/** Why `record` stopped. */
export type EndReason = 'settled' | 'interrupted' | 'timeout' | 'command-failed' | 'fail-fast';

/** The subject of what is about a recording itself. */
export const RECORDING = 'Recording//';

/** What failed the gate of `record --check`, and the records alone would not. */
export interface GateFailure {
  workload: string | null;
  message: string;
  why: string | null;
}

export interface GateFact extends GateFailure {
  type: 'gate';
}
