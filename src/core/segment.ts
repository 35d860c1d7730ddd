import type { Frame } from './frame.js';
import type { Controller, Finding, Update, Workload } from './report.js';
import type { Instant } from './time.js';

/** A frame, and the index of its update among the workload's; null at rest. */
export interface Moment {
  frame: Frame;
  update: number | null;
}

/** What one segment hands to the next. Plain data, with bigints and infinities but no Map, Set or class. */
export interface Checkpoint {
  /** The UTC midnight at which the segment ends. */
  until: Instant;
  /** How many updates came before, and the key of the last. */
  updates: number;
  lastKey: string | null;
  /** The last frame, from which the rules learn how many pods there were. */
  last: Frame | null;
  /** The replayer's own state. */
  state: unknown;
}

/** A stretch of one workload's history, judged. It ends at a midnight when the workload is at rest. */
export interface Segment {
  from: Instant | null;
  to: Instant | null;
  updates: Update[];
  findings: Finding[];
  replay: Workload['replay'];
  latest: Workload['latest'];
  /** A decision, a transition or a known floor was checked. */
  judged: boolean;
  controller: Controller | null;
  availabilityFrom: Workload['availabilityFrom'];
  /** The latest seen. */
  labels: Readonly<Record<string, string>> | null;
  /** Empty unless asked for. */
  frames: Moment[];
  /** Null for the last segment, which later records may extend. */
  checkpoint: Checkpoint | null;
}
