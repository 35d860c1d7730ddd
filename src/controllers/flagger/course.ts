// What a replay knows of a Canary so far. Its messages and its objects both move it on through these functions.
import type { Action, FrameEvent, SourceNote } from '../../core/events.js';
import type { CheckedDecision, Frame, Loss, UpdateProgress, Violation } from '../../core/frame.js';
import type { JsonObject } from '../../core/json.js';
import { refOf } from '../../core/record.js';
import type { Blocker } from '../../core/report.js';
import { type Instant, wholeSecond } from '../../core/time.js';
import type { DeploymentSpec } from '../../kubernetes/objects.js';
import { templateDigest } from '../../kubernetes/template.js';
import { type CanaryAnalysis, type CanaryPhase, type CanarySpec, type Side, isPromoting } from './canary.js';
import type { CheckFailure, GateKind, NotReady } from './facts.js';
import { type CanarySettings, settingsOf } from './model/spec.js';

export type Ending = 'initialized' | 'succeeded' | 'skipped' | 'reverted' | 'aborted' | 'failed' | 'deleted';

export interface CanaryUpdate {
  key: string;
  began: Pick<Frame, 'at' | 'ref'>;
  /** Undefined if it began before the record. */
  beganAs: UpdateProgress['beganAs'];
  /** The target's, where the record shows it. */
  template: string | null;
  revision: string | null;
  images: readonly string[] | undefined;
  /** Flagger has begun to analyse it. */
  takenUp: boolean;
  /** The primary has been given a template. */
  copied: boolean;
  /** Flagger has stored it as analysed without analysing it. */
  lost: boolean;
  /** The latest few, and how many there were. */
  failures: CheckFailure[];
  failedChecks: number;
  /** Why Flagger is rolling it back. A hook has no name if the record gives none. */
  rollback: { cause: 'threshold' | 'deadline' } | { cause: 'hook'; hook: string | null } | null;
  /** The Deployment that is not ready, by its own record. */
  awaited: NotReady | null;
  blocker: Blocker | null;
  ending: Ending | null;
  /** It was over before the record began. */
  wasOver: boolean;
}

export interface Course {
  spec: CanarySpec | null;
  /** What the messages show of the settings, for want of the spec. */
  inferred: CanaryAnalysis;
  phase: CanaryPhase | null;
  weight: number | null;
  /** The weight is the routing object's own. */
  isRouted: boolean;
  iterations: number | null;
  update: CanaryUpdate | null;
  updates: number;
  /** How many have come, each of which shows that Flagger is ticking. */
  messages: number;
  gate: { kind: GateKind; hook: string | null; since: Instant | null } | null;
  notReady: NotReady | null;
  /** An error that ends each tick. */
  error: string | null;
  suspended: boolean;
  tracksConfigs: boolean;
  /** The last frame of each Deployment, where the record shows it. */
  sides: Record<Side, Frame | null>;
  /** The sides that the last tick found ready, where only the messages show that. */
  vouched: readonly Side[];
  /** Templates of the target: the one under analysis, the one that Flagger takes for promoted, and the one that the primary has. */
  analysed: string | null;
  promoted: string | null;
  serving: string | null;
}

export const initCourse = (): Course => ({
  spec: null,
  inferred: {},
  phase: null,
  weight: null,
  isRouted: false,
  iterations: null,
  update: null,
  updates: 0,
  messages: 0,
  gate: null,
  notReady: null,
  error: null,
  suspended: false,
  tracksConfigs: false,
  sides: { canary: null, primary: null },
  vouched: [],
  analysed: null,
  promoted: null,
  serving: null,
});

/** One record, and what it is seen to do. */
export interface Moment extends Pick<Frame, 'at' | 'ref'> {
  decisions: CheckedDecision[];
  events: FrameEvent[];
  remarks: SourceNote[];
  violations: Violation[];
  losses: Partial<Record<Side, readonly Loss[]>>;
}

export const momentAt = ({ at, ref }: Pick<Frame, 'at' | 'ref'>): Moment => ({
  at,
  ref: refOf(ref),
  decisions: [],
  events: [],
  remarks: [],
  violations: [],
  losses: {},
});

export const settingsIn = ({ spec, inferred }: Course): CanarySettings =>
  settingsOf(spec ?? { analysis: inferred }, 'current');

export const podTemplateOf = (frame: Frame | null): JsonObject | undefined =>
  (frame?.spec as DeploymentSpec | undefined)?.template;

export function templateIn({ sides }: Course): string | null {
  const template = podTemplateOf(sides.canary);
  return template ? templateDigest(template) : null;
}

export function begin(course: Course, { at, ref }: Moment, beganAs: CanaryUpdate['beganAs']): CanaryUpdate {
  course.update = {
    key: `${++course.updates} ${at && wholeSecond(at)}`,
    began: { at, ref },
    beganAs,
    template: templateIn(course),
    revision: null,
    images: undefined,
    takenUp: false,
    copied: false,
    lost: false,
    failures: [],
    failedChecks: 0,
    rollback: null,
    awaited: null,
    blocker: null,
    ending: null,
    wasOver: false,
  };
  return course.update;
}

/** The update that is under way. Whatever shows one, with none open, shows that one has begun. */
export function openUpdate(course: Course, moment: Moment): CanaryUpdate {
  const { update } = course;
  return update && !update.ending
    ? update
    : begin(course, moment, update || course.phase === 'Succeeded' ? 'change' : undefined);
}

export const GATE_IN: Partial<Record<CanaryPhase, GateKind>> = {
  Waiting: 'rollout',
  Progressing: 'traffic-increase',
  WaitingPromotion: 'promotion',
};

/** A phase in which an update is under way. */
export function enter(course: Course, moment: Moment, phase: CanaryPhase): CanaryUpdate {
  const update = openUpdate(course, moment);
  course.phase = phase;
  update.lost = false;
  update.takenUp ||= phase !== 'Waiting';
  update.copied ||= isPromoting(phase);
  if (phase === 'Initializing') update.beganAs = 'first-deploy';
  if (course.gate?.kind !== GATE_IN[phase]) course.gate = null;
  return update;
}

/** Flagger starts an analysis from its beginning. */
export function startAnalysis(course: Course, moment: Moment): void {
  const update = enter(course, moment, 'Progressing');
  Object.assign(update, { failures: [], failedChecks: 0, copied: false });
  course.gate = null;
  course.iterations = 0;
  course.analysed = templateIn(course);
}

export function end(course: Course, moment: Moment, ending: Ending): void {
  const update = openUpdate(course, moment);
  const isFailure = ending === 'aborted' || ending === 'failed';
  course.phase = isFailure ? 'Failed' : 'Succeeded';
  course.gate = null;
  course.error = null;
  if (ending === 'initialized') {
    update.beganAs = update.wasOver ? undefined : 'first-deploy';
    course.phase = 'Initialized';
    // The target may have changed since an initialisation that is not on record.
    if (!update.wasOver) Object.assign(course, { analysed: templateIn(course), serving: templateIn(course) });
  }
  if (!isFailure) course.promoted = course.analysed;
  // Flagger has promoted it under the name of the revision before it, and will analyse it again.
  if (
    !isFailure &&
    course.analysed !== null &&
    (update.template ?? course.analysed) !== course.analysed &&
    ending !== 'initialized'
  )
    Object.assign(update, { takenUp: false, copied: false });
  else update.ending = ending;
  if (ending === 'aborted' && !update.wasOver) moment.events.push(...rollbackEvents(update, moment));
}

const runOf = ({ key }: CanaryUpdate): string => `analysis-${parseInt(key)}`;

const KEPT_FAILURES = 10;

export function failCheck(course: Course, { at, ref, events }: Moment, failure: CheckFailure, text: string): void {
  const { update } = course;
  if (!update || update.ending) return;
  update.failures = [...update.failures, failure].slice(-KEPT_FAILURES);
  events.push({
    type: 'analysis',
    level: 'measurement',
    run: runOf(update),
    metric: failure.name,
    phase: phaseOf(failure),
    value: failure.kind === 'value' ? failure.value : undefined,
    detail: detailOf(failure),
    text,
    ref,
    at,
  });
}

const phaseOf = ({ kind }: CheckFailure): string => (kind === 'value' || kind === 'webhook' ? 'Failed' : 'Error');

function detailOf(failure: CheckFailure): string {
  if (failure.kind === 'no-values') return 'no values found';
  return failure.kind === 'value' ? `it must be ${failure.bound}` : failure.answer;
}

function rollbackEvents(update: CanaryUpdate, { at, ref }: Moment): FrameEvent[] {
  const abort: Action = {
    type: 'action',
    action: 'abort',
    automatic: true,
    actor: null,
    text: 'Flagger rolls it back',
    ref,
    at,
  };
  const last = update.failures.at(-1);
  if (!last || update.rollback?.cause !== 'threshold') return [abort];
  const result = { type: 'analysis', run: runOf(update), phase: phaseOf(last), ref, at } as const;
  return [
    {
      ...result,
      level: 'metric',
      metric: last.name,
      detail: detailOf(last),
      text: `${last.name ?? 'a metric'} failed`,
    },
    { ...result, level: 'run', metric: null, detail: null, text: 'the analysis failed' },
    abort,
  ];
}
