// A replayed history is a series of frames. They are all that rules, outputs and the database know of a controller.
import type { Damage } from './damage.js';
import type { FrameEvent, SourceNote } from './events.js';
import { type Range, UNKNOWN } from './range.js';
import type { Basis, SourceRef } from './record.js';
import type { Blocker, Cause, HealthStatus, Outcome, Setting, Severity, Strategy, Workload } from './report.js';
import type { Instant } from './time.js';

/** A workload's `spec`, under the API's own names. Only its controller knows the fields. */
export type WrittenSpec = object;

/** One moment: a sync, a stored write, or a snapshot. Plain data, made by `createFrame`. */
export interface Frame {
  at: Instant | null;
  ref: SourceRef;
  controller: { name: string; versions: Range };
  /** The index of the update that is under way, among the workload's; null at rest. The engine sets it. */
  update: number | null;
  /** As this moment leaves it. The engine sets it. */
  health: HealthStatus;
  /** Null until the record shows which revision the workload is on. */
  progress: UpdateProgress | null;
  /** As this moment leaves it. */
  capacity: Capacity;
  losses: readonly Loss[];
  decisions: readonly CheckedDecision[];
  events: readonly FrameEvent[];
  /** What the controller states outright, beside its decisions and events. Only a window's last frames have them. */
  remarks: readonly SourceNote[];
  violations: readonly Violation[];
  /** Each piece of damage is on every frame from its own until the record states again what it touched. */
  damage: readonly Damage[];
  /** The controller's writes other than decisions. A loop may consist of either. */
  statusWrites: readonly StatusWrite[];
  /** What the update has gone past at this moment, if anything. */
  advance: Advance | null;
  /** A transition table or a status rule was applied here, whether or not it held. */
  checked: boolean;
  /** Set if the frame is a sync that a log shows. */
  sync: SyncSummary | undefined;
  /** The workload's labels, where the record shows its object or its manifest. */
  labels: Readonly<Record<string, string>> | undefined;
  /** The settings in force, as written or as inferred; the same object while they do not change. */
  spec: WrittenSpec | undefined;
  /** A release whose model fits the record. */
  modelVersion: number | undefined;
  /** Where traffic goes, if the workload's controller routes it. */
  routes: readonly Route[];
  /** What holds the workload up, as this moment leaves it. */
  wait: Wait | null;
  /** What its spec or status says of it now, whatever became of its last update. `steady`: nothing is under way. `succeeded`: its controller has also found it ready. */
  condition: 'paused' | 'failed' | 'progressing' | 'steady' | 'succeeded' | null;
  blocker: SeenBlocker | null;
}

export interface SeenBlocker {
  blocker: Blocker;
  /** The record that shows it. */
  ref: SourceRef;
  at: Instant | null;
  /** Until this time the pods may merely be starting. Null if there is no doubt. */
  from: Instant | null;
  /** Where a listing shows it, and its beginning is not on record: the group that it holds, and its own stamp. */
  began?: {
    group: string | null;
    at: Instant | null;
    /** When the last of the unready pods turned so. */
    lastAt?: Instant | null;
  };
}

export interface Advance {
  past: 'step' | 'timed-pause' | 'switch' | 'promotion';
  basis: Basis;
}

/** A Service or subset, and its share of the traffic. */
export interface Route {
  name: string;
  /** Per cent. */
  share: number;
  /** The available pods behind it, and those that its share needs. */
  available: number | null;
  needed: number;
  /** The spec asks for fewer pods than that. */
  undersized: boolean;
  /** The share is the router's own. Otherwise it is what the controller recorded as its intent. */
  observed: boolean;
  /** It takes only the requests with some header, so its share is none of the traffic's. */
  byHeader?: true;
  /** Its share is of the requests that match, as in A/B testing. */
  matching?: true;
  /** Its pods are not counted, and its controller has just found them ready. */
  vouched?: boolean;
  /** The pods that it lost at this moment, where those are not the frame's. */
  losses?: readonly Loss[];
  /** How it would come to be short of pods now, as a sentence, where its controller can tell. */
  why?: string;
}

export interface Wait {
  /** `move`: the controller has one to make, and waits for nothing. The others are expected waits. */
  kind: 'move' | 'person' | 'timer' | 'analysis' | 'pods' | 'router' | 'spec' | 'error';
  /** The same for as long as it is the same wait, while the counts in `text` change. */
  key: string;
  /** Follows "waiting for"; for a move, follows "has yet to". */
  text: string;
  /** A move that rests on no guess about the settings or the state. */
  certain?: boolean;
  /** A timer that has not run out after this long is a stall. */
  overdueSeconds?: number;
  tags?: readonly string[];
}

export interface StatusWrite {
  kind: 'condition' | 'deadline';
  /** The condition's type, or the group that has the scale-down deadline. */
  name: string;
  value: string;
}

export interface SyncError {
  text: string;
  ref: SourceRef;
  kind: 'conflict' | 'panic' | 'withheld' | 'unverified' | 'invalid' | 'other';
  /** How often the controller says that it has queued the sync again. */
  retries?: number;
  tags?: readonly string[];
}

export interface SyncSummary {
  ms: number | null;
  /** One failure, however many lines report it. */
  error: SyncError | null;
  /** It wrote nothing. */
  idle: boolean;
  /** It also read what the sync before it left, so nothing else in its frame is new. */
  repeat: boolean;
}

/** The latest update, and how it stands. */
export interface UpdateProgress {
  /** A new key begins a new update. Findings' ids derive from it, so it holds no path or line. */
  key: string;
  revision: string | null;
  strategy: Strategy | null;
  outcome: Outcome;
  reason: string | null;
  /** The controller has stopped it because of an analysis or a command, and not at a planned pause. */
  halted?: boolean;
  /** It has replaced all the pods that a partition or OnDelete lets it. */
  partitioned?: boolean;
  /** It is over, and the workload is at rest. */
  settled: boolean;
  settings: Settings;
  /** Absent if it began before the record, and for a Job. */
  beganAs?: 'first-deploy' | 'change' | 'retry' | 'rollback';
  /** The containers' images, where the record shows the template. */
  images?: readonly string[];
  /** The revision behind a blue-green Rollout's active Service. */
  active?: string;
  /** The canary's current step, counted from 0, and the weight that it aims at. Absent once no step remains. */
  step?: { index: number; kind: string | null; text: string | null; weight: number | null };
  /** Where the record states them; otherwise the frames' times are taken. Null: before the record begins. */
  startedAt?: Instant | null;
  endedAt?: Instant | null;
}

export interface Known extends Range {
  source: Setting['source'];
}

/** In pods. */
export type Settings = Record<'replicas' | 'maxSurge' | 'maxUnavailable', Known>;

/** All that the controllers have in common. */
export interface Capacity {
  /** The replicas that its spec asks for; null if that is not known, or it is deleted. */
  desired: number | null;
  /** Null where the controller makes no such promise. */
  floor: Range | null;
  ceiling: Range | null;
  /** The floor under the controller's defaults, where the evidence allows several and that is one of them. */
  likelyFloor?: number;
  /** The pods that count towards the floor; null if the record does not show them. */
  available: number | null;
  from: Workload['availabilityFrom'];
  groups: readonly Group[];
}

/** The pods of one revision: a ReplicaSet, or the tasks of one version. */
export interface Group {
  id: string;
  role: 'new' | 'stable' | 'old';
  size: number | null;
  available: number | null;
  scaleDownAt?: Instant | null;
}

/** Pods that stopped being available at this moment. */
export interface Loss {
  pods: number;
  cause: Cause;
  how: 'scaled-down' | 'restarted' | 'deleted' | 'evicted' | 'crashed' | 'unready' | 'unknown';
  /** `canary 9→6 with 1 stable pod ready`. */
  text: string;
  actor: string | null;
  /** The line that did it, which may lie before this frame. */
  ref: SourceRef;
  at: Instant | null;
  /** Traits of the behaviour, which the catalogue of known faults matches on. */
  tags?: readonly string[];
}

export type DecisionKind = keyof Workload['replay'];

/** A write by the controller. */
export interface Decision {
  kind: DecisionKind;
  /** A group's id; `step`; `weight` or the name of a Service; `pause`, `abort` or `promotion`. */
  target: string;
  from: number | string | null;
  to: number | string;
}

/** A decision that was seen, beside what the model says. */
export interface CheckedDecision {
  seen: Decision;
  ref: SourceRef;
  expected: readonly Decision[];
  result: 'reproduced' | 'diverged' | 'undetermined';
  /** It follows from what the controller's cache held a moment earlier, and not from the latest state. */
  stale?: boolean;
  /** The model's arithmetic, in words. */
  why?: string;
}

/** Something that a controller's own tables forbid. The rule of that name folds repeats into one finding. */
export interface Violation {
  rule: 'illegal-transition' | 'inconsistent-status' | 'gate-bypassed' | 'record-gap';
  /** Names the check that failed; violations with one key in one update are one finding. */
  key: string;
  /** A whole sentence. */
  message: string;
  /** `message` already says what became of the write. */
  statesBasis?: boolean;
  /** Takes the place of `message` if it happens again; `{times}` stands for the count. */
  repeated?: string;
  /** What the cited line shows, in a few words. */
  shows?: string;
  /** Earlier lines that the proof needs. */
  because?: readonly SourceNote[];
  advice?: string;
  cause: Cause;
  basis: Basis;
  ref: SourceRef;
  /** Set if the line is older than the frame, as when it takes a repeat to make a fault. */
  at?: Instant | null;
  /** Overrides the rule's own: a note is worth knowing, and no reason to doubt the verdict. */
  severity?: Severity;
  tags?: readonly string[];
}

export const NOT_KNOWN: Known = { ...UNKNOWN, source: 'unknown' };
export const NO_SETTINGS: Settings = { replicas: NOT_KNOWN, maxSurge: NOT_KNOWN, maxUnavailable: NOT_KNOWN };
export const NO_CAPACITY: Capacity = {
  desired: null,
  floor: null,
  ceiling: null,
  available: null,
  from: null,
  groups: [],
};

const NONE: readonly never[] = [];

type FrameFields = Pick<Frame, 'at' | 'ref' | 'controller'> & Partial<Frame>;

/** Every frame has the same fields in the same order, which keeps reading them fast. */
const frameFrom = (state: FrameFields, happened: Partial<Frame>): Frame => ({
  at: state.at,
  ref: state.ref,
  controller: state.controller,
  update: null,
  health: 'unknown',
  progress: state.progress ?? null,
  capacity: state.capacity ?? NO_CAPACITY,
  losses: happened.losses ?? NONE,
  decisions: happened.decisions ?? NONE,
  events: happened.events ?? NONE,
  remarks: happened.remarks ?? NONE,
  violations: happened.violations ?? NONE,
  damage: state.damage ?? NONE,
  statusWrites: happened.statusWrites ?? NONE,
  advance: happened.advance ?? null,
  checked: happened.checked ?? false,
  sync: happened.sync,
  labels: state.labels,
  spec: state.spec,
  modelVersion: state.modelVersion,
  routes: state.routes ?? NONE,
  wait: state.wait ?? null,
  condition: state.condition ?? null,
  blocker: state.blocker ?? null,
});

export const createFrame = (fields: FrameFields): Frame => frameFrom(fields, fields);

/** The state of a frame at another place in the record, with only what `changes` gives happening there. */
export const frameAfter = (frame: Frame, changes: Pick<Frame, 'ref'> & Partial<Frame>): Frame =>
  Object.assign(frameFrom(frame, {}), changes);
