import type { Frame, UpdateProgress } from './frame.js';
import type { SourceRef } from './record.js';
import type { Controller, Finding, Health, Update, Workload } from './report.js';
import type { Instant } from './time.js';

/** All that the engine knows of a workload at the end of a segment. */
export interface Checkpoint {
  /** The time of the first observation after it. */
  until: Instant;
  /** In V8's serial form. */
  state: Uint8Array;
}

/** An update, with what the database keeps of it beside the report's fields. */
export interface TracedUpdate extends Pick<UpdateProgress, 'images' | 'settled'> {
  update: Update;
  index: number;
  /** Of its first frame. */
  ref: SourceRef;
}

/** The results of one window of a workload's history. Only a very long update spans two. */
export interface Segment {
  from: Instant | null;
  to: Instant | null;
  /** Those that ended in it. The last segment also has the one that is under way. */
  updates: TracedUpdate[];
  /** Those that closed in it. The last segment also has those that are still open. */
  findings: Finding[];
  replay: Workload['replay'];
  latest: Workload['latest'];
  /** A decision, a transition or a known floor was checked. */
  judged: boolean;
  /** As it ends; null if it has no frame. */
  health: Health | null;
  controller: Controller | null;
  availabilityFrom: Workload['availabilityFrom'];
  /** The latest seen. */
  labels: Readonly<Record<string, string>> | null;
  /** Only the last segment has them. */
  parts?: string[];
  /** Empty unless asked for. */
  frames: Frame[];
  /** Null for the last segment, which later records may extend, and unless asked for. */
  checkpoint: Checkpoint | null;
}
