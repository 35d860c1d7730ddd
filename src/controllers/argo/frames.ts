// Makes a frame of each of a Rollout's snapshots, whichever kind of record it came from.
import { excused } from '../../core/decisions.js';
import type { Action, FrameEvent } from '../../core/events.js';
import {
  type Advance,
  type Frame,
  type UpdateProgress,
  type Violation,
  type Wait,
  createFrame,
  frameAfter,
} from '../../core/frame.js';
import { actionsBetween } from './actions.js';
import { type InvariantState, checkInvariants, initInvariants, unknownFieldsNote } from './invariants/violations.js';
import { unknownFields } from './model/fields.js';
import { conditionIn, progressOf } from './progress.js';
import { routesIn } from './routes.js';
import type { RolloutSnapshot } from './snapshot.js';
import { stableHash } from './status.js';
import { type RolloutUpdate, nextUpdate } from './updates.js';
import { waitIn } from './waits.js';

export interface FrameState {
  /** The last snapshot of a write that was not refused. */
  before: RolloutSnapshot | null;
  last: Frame | null;
  update: RolloutUpdate | null;
  progress: UpdateProgress | null;
  wait: Wait | null;
  /** The latest templates that were stable, a return to which is a rollback. */
  stable: string[];
  invariants: InvariantState;
  /** The fields of the spec that the model does not know. */
  unknown: string[];
}

/** As many as the controller keeps ReplicaSets by default. */
const STABLE_KEPT = 10;

export const initFrames = (): FrameState => ({
  before: null,
  last: null,
  update: null,
  progress: null,
  wait: null,
  stable: [],
  invariants: initInvariants(),
  unknown: [],
});

/** A run is named `<rollout>-<hash>-…`, and one that replaces another adds `.1`. */
function withGate(event: FrameEvent, template: string | null): FrameEvent {
  if (event.type === 'action' || !event.run.includes(`-${template}-`)) return event;
  const name = event.run.replace(/\.\d+$/, '');
  return { ...event, gate: { name, required: name.endsWith('-pre') } };
}

/** The controller cancels a pre-promotion analysis when the preview is short of pods. */
function withCause(event: FrameEvent, { capacity }: RolloutSnapshot): FrameEvent {
  if (event.type !== 'run' || event.change !== 'cancelled') return event;
  const preview = capacity.groups.find(({ role }) => role === 'new');
  const isShort = preview !== undefined && (preview.available ?? 0) < (preview.size ?? 0);
  return isShort ? { ...event, because: 'a preview pod was not ready' } : event;
}

/** The snapshot's own events, and the actions that its status shows and they do not. */
function eventsOf(before: RolloutSnapshot | null, snapshot: RolloutSnapshot): readonly FrameEvent[] {
  const { events, template, basis } = snapshot;
  const actions = before && basis !== 'refused' ? actionsBetween(before, snapshot) : [];
  if (!events.length) return actions;
  const isNews = ({ action }: Action): boolean =>
    !events.some((other) => other.type === 'action' && other.action === action);
  return [...events.map((event) => withGate(withCause(event, snapshot), template)), ...actions.filter(isNews)];
}

function advanceIn(
  { status: was }: RolloutSnapshot,
  { status, template, decisions, steps, basis }: RolloutSnapshot,
): Advance['past'] | null {
  if (basis === 'refused' || status.currentPodHash !== template || was.currentPodHash !== template) return null;
  if (status.blueGreen?.activeSelector === template && was.blueGreen?.activeSelector !== template) return 'switch';
  if (stableHash(status) === template && stableHash(was) !== template) return 'promotion';
  const step = decisions.find(({ seen }) => seen.kind === 'step')?.seen;
  if (!step) return null;
  return steps[Number(step.from)]?.pause?.duration === undefined ? 'step' : 'timed-pause';
}

function updateProgress(state: FrameState, snapshot: RolloutSnapshot, events: readonly FrameEvent[]): void {
  const { before } = state;
  const update = nextUpdate(state.update, before, snapshot, events, state.stable);
  const hasChanged = snapshot.model !== before?.model || snapshot.standing !== before.standing;
  // Only a sync of the Rollout says whether it is still in a scaling event. An analysis's lines do not.
  const isSilent = state.wait?.key === 'scaling-event' && snapshot.capacity.from === 'log';
  if (snapshot.sync || (hasChanged && !isSilent)) state.wait = waitIn(snapshot);
  const isUnseen = snapshot.standing?.state === 'unseen' && state.progress === null;
  // Once an update has settled, nothing that happens at rest changes how it ended.
  if (update && !update.settled && !isUnseen) state.progress = progressOf(snapshot, update, state.wait);
  if (update && state.progress?.settled) update.settled = true;
  state.update = update;
}

export function frameOf(state: FrameState, snapshot: RolloutSnapshot): Frame {
  const { at, ref, sync } = snapshot;
  if (sync?.repeat && state.last) return frameAfter(state.last, { at, ref, sync });
  if (snapshot.sourceBoundary) state.before = null;
  const { before } = state;
  const { status, basis, versions } = snapshot;
  const events = eventsOf(before, snapshot);
  if (basis !== 'refused') updateProgress(state, snapshot, events);
  const stable = stableHash(status);
  if (stable && stable !== state.stable.at(-1) && !state.stable.includes(stable))
    state.stable = [...state.stable, stable].slice(-STABLE_KEPT);
  if (basis !== 'refused') state.before = snapshot;

  const broken: Violation[] = before ? checkInvariants(state.invariants, before, snapshot) : [];
  if (snapshot.spec && snapshot.spec !== state.last?.spec) {
    const unknown = unknownFields(snapshot.spec);
    if (unknown.some((field) => !state.unknown.includes(field))) broken.push(unknownFieldsNote(unknown, snapshot));
    state.unknown = unknown;
  }
  const isModelled = !state.unknown.length;
  const past = before && advanceIn(before, snapshot);
  const lastStep = before?.status.currentStepIndex;
  state.last = createFrame({
    at,
    ref,
    controller: { name: 'argo-rollouts', versions },
    progress: state.progress,
    capacity: snapshot.capacity,
    losses: snapshot.losses,
    decisions: isModelled ? snapshot.decisions : snapshot.decisions.map(excused),
    events,
    remarks: snapshot.remarks,
    violations: broken.length ? [...snapshot.violations, ...broken] : snapshot.violations,
    damage: snapshot.damage,
    statusWrites: snapshot.statusWrites,
    advance: past && { past, basis },
    checked: lastStep !== undefined && lastStep !== status.currentStepIndex,
    sync,
    labels: snapshot.labels,
    spec: snapshot.spec,
    modelVersion: Math.max(snapshot.model?.release.versions.min ?? 0, versions.min),
    routes: routesIn(snapshot),
    wait: isModelled || state.wait?.kind !== 'move' ? state.wait : { ...state.wait, certain: false },
    condition: conditionIn(snapshot),
    blocker: snapshot.blocker,
  });
  return state.last;
}
