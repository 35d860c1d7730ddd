// All that the engine knows of a controller. src/controllers/registry.ts lists them.
import type { Frame } from './frame.js';
import type { LogDirection } from './log-order.js';
import type { ClosedLoop } from './model.js';
import type { Observation } from './observation.js';
import type { Range } from './range.js';
import type { Verifier } from './search.js';

/** What a replay knows beside the workload's own observations. */
export interface ReplayContext {
  /** The workload's id. */
  workload: string;
  manifests: readonly Observation[];
  /** What the controller logged about its own process, in order. */
  process: readonly Observation[];
  /** From a version flag, which overrides what is inferred. */
  release: Range | null;
  /** Somebody will read the frames, so each decision needs its `why` and its `expected`. */
  explains: boolean;
}

/** A bug of the controller. The general rules find it; this only gives it a name. */
export interface Fault {
  upstream: number;
  title: string;
  /** The first affected release, if that is known, and the first that is not. */
  since: string | null;
  fixedIn: string | null;
  affects: string;
  /** By rule, the tags that a finding must all have. */
  shows: Partial<Record<string, string[]>>;
  workaround: string;
}

export interface KnownFaults {
  project: string;
  /** An upstream number completes it. */
  url: string;
  /** The first that matches names a finding. */
  list: readonly Fault[];
}

/** A kind of API object that `record` watches and `why` lists. */
export interface Resource {
  apiVersion: string;
  kind: string;
  name: string;
  /** A selector applies to workloads. A replay can do without an extra. */
  role: 'workload' | 'dependent' | 'extra';
  /** A Role from before this kind was known does not grant it, and has to go on working. */
  optional?: true;
}

export const resource = (apiVersion: string, kind: string, name: string, role: Resource['role']): Resource => ({
  apiVersion,
  kind,
  name,
  role,
});

/** Where `why` finds a controller's log. */
export interface ControllerPods {
  /** Label selectors. A pod needs to match only one. */
  selectors: readonly string[];
  /** A pod without it is another part of the same installation. */
  container: string;
  /** Where it is usually installed, for a user who may not search all namespaces. */
  namespace: string;
}

/** One record in words, for `logs`. A routine one is folded away. */
export interface RecordWords {
  message: string;
  level?: 'info' | 'warn';
  routine?: boolean;
}

/** `State` is data that `structuredClone` copies, and is saved with each checkpoint. */
export interface WorkloadController<State = unknown> {
  /** The first part of its workloads' ids. */
  kind: string;
  resources: readonly Resource[];
  pods?: ControllerPods;
  /** The option of `check` that states its release. */
  releaseOption?: 'argoVersion' | 'kubernetesVersion';
  /** The subject of its log's lines about its own process, if its log is read. */
  processSubject?: string;
  logDirection?: LogDirection;
  /** Events on an object of this kind do not show that it is a workload. */
  needsObject?: boolean;
  faults?: KnownFaults;
  closedLoop?: ClosedLoop<unknown, unknown>;
  verifier?: Verifier;

  /** The other workloads that are part of this one, and are not reported by themselves. */
  parts?: (own: readonly Observation[]) => string[];
  /** The subjects of other objects that belong to this workload's history. */
  related(own: readonly Observation[]): string[];
  /** Into the order in which things happened, each fact once, with a time wherever one can be had. */
  order(observations: readonly Observation[]): Observation[];
  /** Whether the workload is at rest after a window, if a glance shows that. Null leaves it to a trial replay. */
  isAtRest?(window: readonly Observation[]): boolean | null;
  /** Whether a long window may end before `next`, though the workload is not at rest. By default it may. */
  mayCut?(window: readonly Observation[], next: Observation): boolean;
  /** How far the clock of a file is behind that of the frames, as the last replay found it. */
  lagOf?(state: State, source: number): bigint;
  init(): State;
  /** Emits the frames of one window of ordered observations, and leaves in `state` what the next window needs. */
  replay(state: State, window: readonly Observation[], context: ReplayContext, emit: (frame: Frame) => void): void;
  /** For records that are neither log lines nor the API's. `earlier` are the workload's records before it. */
  describe?: (observation: Observation, earlier: readonly Observation[]) => RecordWords;
}
