import type { SourceRef } from './record.js';
import type { Instant } from './time.js';

export interface SourceNote {
  /** In a few words, with no capital or full stop: `the controller aborts`. */
  text: string;
  ref: SourceRef;
  at: Instant | null;
}

/** Something done to the workload, other than the controller's routine decisions. */
export interface Action extends SourceNote {
  type: 'action';
  action:
    | 'create'
    | 'template'
    | 'edit'
    | 'scale'
    | 'abort'
    | 'retry'
    | 'promote'
    | 'promote-full'
    | 'rollback'
    | 'pause'
    | 'resume'
    | 'restart'
    | 'reroute'
    | 'evict'
    | 'delete-pod'
    | 'delete';
  /** The controller did it by itself, as when a failed analysis aborts. */
  automatic: boolean;
  /** The user or service account, where the record tells. */
  actor: string | null;
  changes?: readonly SpecChange[];
  /** Someone else has changed the replicas of a workload that an autoscaler scales. */
  overridesAutoscaler?: boolean;
}

export interface SpecChange {
  /** `template.spec.containers[app].image`. */
  field: string;
  from: string | null;
  to: string | null;
}

/** Set on the events of a run that tests the current update. */
export interface Gate {
  /** The same for a run and for one that replaces it. */
  name: string;
  /** The update may not go on without its result, so cancelling it is no pass. */
  required: boolean;
}

/** An analysis run, one of its metrics, or one measurement of that metric reached a phase. */
export interface Analysis extends SourceNote {
  type: 'analysis';
  level: 'run' | 'metric' | 'measurement';
  run: string;
  metric: string | null;
  phase: string;
  value?: string;
  /** The limit that was passed, or the provider's error. */
  detail: string | null;
  gate?: Gate;
  /** The metric is only tried out, and cannot fail its run. */
  dryRun?: boolean;
}

/** The controller starts, stops or replaces an analysis run. */
export interface RunChange extends SourceNote {
  type: 'run';
  change: 'started' | 'cancelled';
  /** A clause. */
  because?: string;
  gate?: Gate;
  run: string;
}

/** The parts of a workload's history that are not decisions. */
export type FrameEvent = Action | Analysis | RunChange;
