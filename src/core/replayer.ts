import type { ManifestFact } from '../kubernetes/facts.js';
import type { Frame } from './frame.js';
import type { Observation } from './observation.js';
import type { Range } from './range.js';

/** What a replay knows beside the workload's own observations. */
export interface Context {
  /** The workload's id. */
  workload: string;
  manifests: readonly Observation<ManifestFact>[];
  /** Starts, leaders and panics of the Argo controller, in order. */
  controller: readonly Observation[];
  /** From the version flags, which override what is inferred. */
  argoVersion: Range | null;
  kubernetesVersion: Range | null;
}

/** Turns one kind of workload's observations into frames. `State` passes from one segment to the next. */
export interface Replayer<State> {
  /** The subjects of other objects that belong to this workload's story. */
  related(own: readonly Observation[], carried: State | null): string[];
  /** Into the order in which things happened, each fact once, with a time wherever one can be had. */
  order(observations: readonly Observation[]): Observation[];
  /** Replays one segment. It may be called again with the same `carried`, so it must not change it. */
  replay(ordered: readonly Observation[], context: Context, carried: State | null): Generator<Frame, State>;
}
