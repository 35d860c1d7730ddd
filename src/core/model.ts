import type { Frame, WrittenSpec } from './frame.js';
import type { Release } from './release.js';
import type { Strategy } from './report.js';
import type { Instant } from './time.js';

/** One write by a controller. `target` names what is set, in that controller's own terms. */
export interface ModelWrite {
  kind: 'resize' | 'step' | 'traffic' | 'status' | 'analysis' | 'annotation' | 'eviction';
  target: string;
  from: number | string | null;
  to: number | string;
  /** The arithmetic behind it, where the model states that. */
  why?: string;
}

export interface Reconciled<State> {
  /** In the order in which the controller makes them. */
  writes: ModelWrite[];
  /** The state after those writes. Its counts of available pods are as they were read. */
  next: State;
  /** When a timer runs out, if one is running. */
  requeueAt: Instant | null;
}

/**
 * One sync of a controller, as a pure function that replay and simulation share.
 * `Spec` and `State` are plain data, and neither argument is changed. `now` is null if the record has no times.
 */
export interface Model<Spec, State> {
  reconcile(spec: Spec, state: State, now: Instant | null): Reconciled<State>;
}

/** The pods of one revision, as the environment of a model keeps them. */
export interface PodGroup {
  id: string;
  size: number;
  available: number;
  /** Available pods that a restart has yet to replace. */
  outdated: number;
}

export type Command = 'abort' | 'retry' | 'promote' | 'promote-full';

/** A part of an update that a record and a simulation name alike: a step's index, `start`, `end`, `rest` or another. */
export type Phase = number | string;

/** A model, with what an environment needs to run it without knowing its controller. No argument is changed. */
export interface ClosedLoop<Spec, State> extends Model<Spec, State> {
  /** What a later release does is not known. */
  newestRelease?: Release;
  /** `template` is the id of the group that the spec asks for. With no release, the newest is meant. */
  resolve(written: WrittenSpec, template: string, release: Release | undefined): Spec;
  /** Where in a written spec a setting such as `maxSurge` lies; null if this spec's strategy has no such setting. */
  settingPath(written: WrittenSpec, name: string): string[] | null;
  /** How its pods are replaced, where that is not the strategy that its frames name. */
  podStrategy?: Strategy;
  stateAt(this: void, spec: Spec, frame: Frame): State;
  groupsOf(state: State): PodGroup[];
  /** The state after pods have come and gone. */
  withPods(state: State, podsOf: (id: string) => Pick<PodGroup, 'available' | 'outdated'>): State;
  command(spec: Spec, state: State, command: Command): State;
  /** Lets the update go on: a running analysis succeeds, or a person promotes. Null if it waits for neither. */
  proceed(spec: Spec, state: State): State | null;
  /** The available pods that count towards the floor, and that floor. */
  serving(spec: Spec, state: State): { available: number; floor: number };
  phaseOf(spec: Spec, state: State): Phase;
  /** The same for a recorded frame, which follows one in the phase `last`. */
  phaseAt(frame: Frame, last: Phase): Phase;
}
