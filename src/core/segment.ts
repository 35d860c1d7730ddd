import type { Frame } from './frame.js';
import type { Controller, Finding, Update, Workload } from './report.js';
import type { Instant } from './time.js';

/** All that the engine knows of a workload at the end of a segment, as data that `structuredClone` copies. */
export interface Checkpoint {
  /** The time of the first observation after it. */
  until: Instant;
  state: unknown;
}

/** The results of one window of a workload's history. It ends when the workload is at rest, so no update spans two. */
export interface Segment {
  from: Instant | null;
  to: Instant | null;
  updates: Update[];
  /** Those that closed in it. The last segment also has those that are still open. */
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
  frames: Frame[];
  /** Null for the last segment, which later records may extend, and unless asked for. */
  checkpoint: Checkpoint | null;
}
