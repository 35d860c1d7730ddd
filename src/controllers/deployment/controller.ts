import type { ReplayContext, WorkloadController } from '../../core/controller.js';
import {
  type Capacity,
  type Frame,
  type UpdateProgress,
  type Violation,
  createFrame,
  frameAfter,
} from '../../core/frame.js';
import type { Observation } from '../../core/observation.js';
import { exactly } from '../../core/range.js';
import { sameJson } from '../../core/same-json.js';
import { END_OF_TIME, type Instant, compareTimes } from '../../core/time.js';
import { type ObjectState, type WriteStep, applyWrites, noObjects } from '../../kubernetes/apply-writes.js';
import { builtInController, frameOf, opensWithKnownSpec, replayApp, showsSpec } from '../../kubernetes/apps/frames.js';
import { type AppUpdate, updateAfter, withProgress } from '../../kubernetes/apps/updates.js';
import { expectedWait } from '../../kubernetes/apps/waits.js';
import { trackCoverage } from '../../kubernetes/coverage.js';
import type { Deployment, DeploymentSpec, ReplicaSet } from '../../kubernetes/objects.js';
import { order } from '../../kubernetes/order/order.js';
import { AUTOSCALERS, DEPLOYMENTS, PODS, REPLICA_SETS } from '../../kubernetes/resources.js';
import { violationBy } from '../../kubernetes/violations.js';
import { type Write, isWriteOf, relatedSubjects } from '../../kubernetes/writes.js';
import { deploymentLoop } from './closed-loop.js';
import { reportedResizes } from './events.js';
import { statusChecks } from './model/invariants.js';
import { type DeploymentSettings, ceilingOf, floorOf, settingsOf, sortOut } from './model/state.js';
import { standingOf } from './progress.js';
import { type Memory, NO_MEMORY, brokenBy, checkResize, dueResize, isProportional, remember } from './resizes.js';
import { type ScaleDownTracker, isOutsider, trackScaleDowns } from './scale-downs.js';
import { deploymentVerifier } from './verifier.js';

export interface DeploymentState {
  objects: ObjectState;
  update: AppUpdate | null;
  /** The revision whose template this update goes back to. */
  undoes: number | null;
  allReplicaSetsKnown: boolean;
  /** Null before the first window. */
  specKnown: boolean | null;
  settings: DeploymentSettings | null;
  spec: DeploymentSpec | undefined;
  memory: Memory;
}

export const deploymentController: WorkloadController<DeploymentState> = {
  kind: 'Deployment',
  resources: [DEPLOYMENTS, REPLICA_SETS, PODS, AUTOSCALERS],
  releaseOption: 'kubernetesVersion',
  closedLoop: deploymentLoop,
  verifier: deploymentVerifier,
  related: relatedSubjects,
  order,
  init: () => ({
    objects: noObjects(),
    update: null,
    undoes: null,
    allReplicaSetsKnown: false,
    specKnown: null,
    settings: null,
    spec: undefined,
    memory: NO_MEMORY,
  }),
  replay: (state, window, context, emit) =>
    replayApp(state.objects, window, context, emit, (take) => replay(state, window, context, take)),
};

function replay(
  state: DeploymentState,
  window: readonly Observation[],
  context: ReplayContext,
  emit: (frame: Frame) => void,
): void {
  state.specKnown ??= opensWithKnownSpec(window, context);
  const knowsAll = trackCoverage(window, state.allReplicaSetsKnown);
  const scaleDowns = trackScaleDowns(() => isProportional(state.memory));

  // The resizes that only Events tell of go among the other frames.
  const reported = reportedResizes(window);
  const controller = builtInController(context);
  let last: Frame | undefined;
  function emitReported(before: Instant | null): void {
    for (let next = reported[0]; next && compareTimes(next.at, before) < 0; next = reported[0]) {
      const { at, decision } = next;
      const resize = { at, ref: decision.ref, decisions: [decision] };
      emit(last ? frameAfter(last, { ...resize, wait: null }) : createFrame({ controller, ...resize }));
      reported.shift();
    }
  }

  applyWrites(context.workload, window, scaleDowns, state.objects, (step) => {
    const { write } = step;
    // Between two listings, any number of writes may lie.
    const certain =
      state.allReplicaSetsKnown && state.specKnown === true && state.settings !== null && write.verb !== 'seen';
    const frame = frameOf(step, context);
    if (isWriteOf(write, 'ReplicaSet') && write.verb !== 'delete')
      checkReplicaSetWrite(state, frame, write, certain, scaleDowns);
    noteWrite(state, frame, step);
    state.allReplicaSetsKnown = knowsAll(step);

    const byOutsider = frame.decisions.length > 0 && isOutsider(write);
    frame.spec = state.spec;
    frame.progress = progressAfter(state, step);
    frame.capacity = capacityOf(step, state.specKnown ? state.settings : null, certain && !byOutsider);
    frame.wait = (certain ? dueResize(state.memory) : null) ?? expectedWait(frame.progress, frame.capacity);
    emitReported(frame.at);
    last = frame;
    emit(frame);
  });
  emitReported(END_OF_TIME);
}

function checkReplicaSetWrite(
  state: DeploymentState,
  frame: Frame,
  write: Write<ReplicaSet>,
  certain: boolean,
  scaleDowns: ScaleDownTracker,
): void {
  const { before, after, verb, basis } = write;
  let isSuspect = verb === 'create';
  if (basis !== 'refused' && (verb === 'create' || before) && after.size !== (before?.size ?? 0)) {
    scaleDowns.note(write);
    const [decision, memory] = checkResize(state.memory, write, certain);
    state.memory = memory;
    frame.decisions = [decision];
    isSuspect = decision.result === 'diverged';
  }
  if (certain && isSuspect) frame.violations = [...frame.violations, ...resizeViolations(state.memory, write)];
}

/** Keeps the settings, and what the controller's caches may hold, up to date. */
function noteWrite(state: DeploymentState, frame: Frame, step: WriteStep<Deployment>): void {
  const { write, workload, own, tracker } = step;
  if (own && own.basis !== 'refused') {
    state.settings = workload && settingsOf(workload.spec);
    if (state.settings) frame.violations = [...frame.violations, ...statusViolations(own, state.settings)];
    else state.memory = NO_MEMORY;
  }
  const { settings } = state;
  if (settings && (own || write.after.kind === 'ReplicaSet'))
    state.memory = remember(state.memory, { settings, sets: [...tracker.replicaSets.values()] });
  state.specKnown ||= showsSpec(step);
  if (workload && (!state.spec || (own && !sameJson(state.spec, workload.spec)))) state.spec = workload.spec;
}

function progressAfter(state: DeploymentState, step: WriteStep<Deployment>): UpdateProgress | null {
  const { workload, tracker } = step;
  const { settings } = state;
  const update = updateAfter(state.update, step);
  if (!update) return null;
  if (update !== state.update && settings) {
    const reused = update.began === 'edited' ? sortOut(settings, tracker.replicaSets.values()).newRS : undefined;
    state.undoes = reused?.revision ?? null;
  }
  state.update = withProgress(
    update,
    workload && settings && { workload, step, update, settings, undoes: state.undoes },
    standingOf,
  );
  return state.update.progress;
}

function resizeViolations(memory: Memory, write: Write<ReplicaSet>): Violation[] {
  const advice = 'Look for a second controller or a tool that writes this Deployment’s ReplicaSets.';
  return isOutsider(write)
    ? []
    : brokenBy(memory, write).map(violationBy(write, 'illegal-transition', 'controller', advice));
}

function statusViolations(write: Write<Deployment>, settings: DeploymentSettings): Violation[] {
  if (write.before && sameJson(write.before.status, write.after.status)) return [];
  const advice = 'Look for a second writer of this Deployment’s status.';
  return statusChecks(write.after, settings).map(violationBy(write, 'inconsistent-status', 'unknown', advice));
}

/** `answerable`: the sizes are all on record and are the controller's doing, so that it can be held to its ceiling. */
function capacityOf(step: WriteStep<Deployment>, settings: DeploymentSettings | null, answerable: boolean): Capacity {
  const { tracker, byRevision, available, workload } = step;
  return {
    desired: workload && (workload.spec.replicas ?? 1),
    floor: settings && exactly(floorOf(settings)),
    ceiling: settings && { min: ceilingOf(settings), max: answerable ? ceilingOf(settings) : Infinity },
    available: workload || step.own ? available : null,
    from: tracker.from,
    groups: [...tracker.replicaSets.values()].map(({ hash, template, size }) => ({
      id: hash,
      role: template === settings?.template ? 'new' : 'old',
      size,
      available: byRevision.get(hash) ?? null,
    })),
  };
}
