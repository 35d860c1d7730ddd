// What `verify` needs of a controller: a model to search, and a reading of its manifests.
import type { Route, WrittenSpec } from './frame.js';
import type { ClosedLoop, ModelWrite } from './model.js';
import type { Observation } from './observation.js';
import type { Release } from './release.js';
import type { Strategy } from './report.js';
import type { Instant } from './time.js';

/** Something that a person or an analysis can do next. */
export interface Choice<State> {
  actor: 'user' | 'analysis' | 'pod';
  action: string;
  next: State;

  /** It overrides the controller, as a promote does that skips a step before its pods are ready. */
  forced?: boolean;
  /** What holds the update until this happens: `the pause at step 2`. */
  gate?: string;
}

/** A broken invariant that only its controller can word. The known faults match on `tags`, the first of which names it. */
export interface Misstep {
  text: string;
  tags: readonly string[];
}

/** Revisions go by `1`, `2` and `3`. Every function is pure. */
export interface SearchModel<Spec, State> extends Pick<
  ClosedLoop<Spec, State>,
  'reconcile' | 'resolve' | 'groupsOf' | 'withPods' | 'serving'
> {
  /** Where the search begins: with all pods of the spec's template available. */
  atRest(spec: Spec, written: WrittenSpec): State;
  /** Equal for states that behave alike. Sizes and available pods are left out; other counts of pods go through `coarse`. */
  keyOf(spec: Spec, state: State, now: Instant, coarse: (pods: number) => number): string;
  /** Those in an update's ordinary course: the ends of analyses, and the approvals that it waits for. */
  choices(spec: Spec, state: State): Choice<State>[];
  /** Those that count towards the bound on outside actions. */
  commands(spec: Spec, state: State): Choice<State>[];
  /** The controller is still taking the workload over, and nobody acts before it has. */
  isSettingUp?(state: State): boolean;
  /** Null if it promises none. */
  ceiling(spec: Spec): number | null;
  routes(spec: Spec, state: State): readonly Route[];
  /** The template's share of the traffic, in per cent. */
  exposure(spec: Spec, state: State): number;
  stageOf(spec: Spec, state: State): 'updating' | 'aborted' | 'promoted';
  /** The traits of a scale-down that the known faults match on. */
  cutTags?(spec: Spec, read: State, cut: ModelWrite): readonly string[];
  /** The move that is due in a state which the controller leaves alone. `text` follows "does not". */
  stallIn(spec: Spec, state: State, now: Instant): Misstep | null;
  /** The gate that one sync goes past. `wasPromoted`: the template has been the stable one before. */
  bypassIn?(spec: Spec, read: State, writes: readonly ModelWrite[], wasPromoted: boolean): Misstep | null;
  /** As a clause, with the controller as its subject. Null if it is mere bookkeeping. */
  describe(write: ModelWrite): string | null;
}

/** A place in a manifest's `spec`. */
export type FieldPath = readonly (string | number)[];

export interface SpecProblem {
  path: FieldPath;
  /** A sentence. */
  text: string;
  /** The controller or the API server would not take the spec. Otherwise the search passes the field over. */
  refused: boolean;
}

/** A change that a user might make, to be searched again. No value removes the field. */
export interface Remedy {
  /** `remove dynamicStableScale`. */
  text: string;
  path: FieldPath;
  value?: unknown;
}

/** A workload as its manifests give it. */
export interface Manifest {
  spec: WrittenSpec & { replicas?: number };
  strategy: Strategy;
  /** The other workloads that are its parts, and are not searched by themselves. */
  parts: readonly string[];
  /** Another workload whose autoscaler sets its replicas. */
  scaledAs?: string[];
  /** The fields of `spec` that hold another manifest's. */
  nested?: Record<string, Observation>;
  problems: SpecProblem[];
  remedies: Remedy[];
}

export interface Verifier<Spec = unknown, State = unknown> {
  /** As in a report. */
  name: string;
  /** Searched if no release is given. Absent if its releases do not differ. */
  newestRelease?: Release;
  model: SearchModel<Spec, State>;
  /** `manifestOf` finds another object of its namespace. */
  read(
    own: Observation,
    manifestOf: (kind: string, name: string) => Observation | undefined,
    release: Release | undefined,
  ): Manifest;
}

/** A group's id is its revision, or ends in it: `primary 2`. */
export const revisionOf = (group: string): string => group.slice(group.lastIndexOf(' ') + 1);

export const groupInWords = (group: string): string =>
  group.replace(/^(?:(.+) )?(\d+)$/, (_, role: string | undefined, revision: string) =>
    role ? `the ${role}’s revision ${revision}` : `revision ${revision}`,
  );
