import {
  type Capacity,
  type CheckedDecision,
  type Frame,
  NO_CAPACITY,
  UNEVENTFUL,
  type Violation,
} from '../../core/frame.js';
import type { Observation } from '../../core/observation.js';
import { exactly } from '../../core/range.js';
import type { Context, Replayer } from '../../core/replayer.js';
import { sameJson } from '../../core/same-json.js';
import { compareTimes } from '../../core/time.js';
import { type ObjectState, type WriteStep, applyWrites } from '../../kubernetes/apply-writes.js';
import { controllerOf, frameOf, opensWithKnownSpec, showsSpec } from '../../kubernetes/apps/frames.js';
import { type AppUpdate, updateAfter, withProgress } from '../../kubernetes/apps/updates.js';
import { lawfulWait } from '../../kubernetes/apps/waits.js';
import { trackCoverage } from '../../kubernetes/coverage.js';
import type { Deployment, ReplicaSet } from '../../kubernetes/objects.js';
import { order } from '../../kubernetes/order/order.js';
import { violationBy } from '../../kubernetes/violations.js';
import { type Write, isWriteOf, relatedSubjects } from '../../kubernetes/writes.js';
import { reportedResizes } from './events.js';
import { statusChecks } from './model/invariants.js';
import { type DeploymentSettings, ceilingOf, floorOf, settingsOf, sortOut } from './model/state.js';
import { standingOf } from './progress.js';
import { type Memory, NO_MEMORY, brokenBy, checkResize, dueResize, isProportional, remember } from './resizes.js';
import { isOutsider, trackScaleDowns } from './scale-downs.js';

export interface DeploymentState {
  writes: ObjectState;
  update: AppUpdate | null;
  /** The record has shown every ReplicaSet. */
  whole: boolean;
}

export const deploymentReplayer: Replayer<DeploymentState> = {
  related: (own, carried) => relatedSubjects(own, carried?.writes.objects),
  order,
  replay: withEvents,
};

/** Puts the resizes that only Events tell of among the other frames. */
function* withEvents(
  ordered: readonly Observation[],
  context: Context,
  carried: DeploymentState | null,
): Generator<Frame, DeploymentState> {
  const reported = reportedResizes(ordered).reverse();
  const frames = replay(ordered, context, carried);
  const controller = controllerOf(context);
  let [progress, capacity]: [Frame['progress'], Capacity] = [null, NO_CAPACITY];
  for (;;) {
    const next = frames.next();
    for (
      let event;
      (event = reported.at(-1)) && (next.done || compareTimes(event.at, next.value.at) < 0);
      reported.pop()
    ) {
      const { at, judged } = event;
      yield { ...UNEVENTFUL, at, ref: judged.ref, controller, progress, capacity, decisions: [judged] };
    }
    if (next.done) return next.value;
    ({ progress, capacity } = next.value);
    yield next.value;
  }
}

function* replay(
  ordered: readonly Observation[],
  context: Context,
  carried: DeploymentState | null,
): Generator<Frame, DeploymentState> {
  let update = carried?.update ?? null;
  let whole = carried?.whole ?? false;
  let specKnown = carried !== null || opensWithKnownSpec(ordered, context);
  let settings: DeploymentSettings | null = null;
  let undoes: number | null = null;
  let memory = NO_MEMORY;
  let spec: Frame['spec'];
  const seesAll = trackCoverage(ordered, whole);
  const scaleDowns = trackScaleDowns(() => isProportional(memory));
  const writes = applyWrites(context.workload, ordered, scaleDowns, carried?.writes ?? null);

  let next = writes.next();
  for (; !next.done; next = writes.next()) {
    const step = next.value;
    const { write, workload, own, tracker } = step;
    const frame = frameOf(step, context);
    const decisions: CheckedDecision[] = [];
    const violations = [...frame.violations];
    // Between two listings, any number of writes may lie.
    const certain = whole && specKnown && settings !== null && write.verb !== 'seen';

    if (isWriteOf(write, 'ReplicaSet') && write.verb !== 'delete') {
      const made = write.verb === 'create';
      if (write.basis !== 'refused' && (made || write.before) && write.after.size !== (write.before?.size ?? 0)) {
        scaleDowns.note(write);
        [decisions[0], memory] = checkResize(memory, write, certain);
      }
      if (certain && (decisions[0] ? decisions[0].result === 'diverged' : made))
        violations.push(...resizeViolations(memory, write));
    }

    if (own && own.basis !== 'refused') {
      settings = workload && settingsOf(workload.spec);
      if (settings) violations.push(...statusViolations(own, settings));
      else memory = NO_MEMORY;
    }
    if (settings && (own || write.after.kind === 'ReplicaSet'))
      memory = remember(memory, { settings, sets: [...tracker.replicaSets.values()] });
    specKnown ||= showsSpec(step);
    whole = seesAll(step);

    const earlier = update;
    update = updateAfter(update, step);
    if (update !== earlier && settings)
      undoes =
        update?.began === 'edited' ? (sortOut(settings, tracker.replicaSets.values()).newRS?.revision ?? null) : null;
    update &&= withProgress(update, workload && settings && { workload, step, update, settings, undoes }, standingOf);
    const capacity = capacityOf(step, specKnown ? settings : null, certain && !(decisions[0] && isOutsider(write)));
    const progress = update?.progress ?? null;
    const wait = (certain ? dueResize(memory) : null) ?? lawfulWait(step, progress, capacity);
    if (workload && !(spec && (!own || sameJson(spec, workload.spec)))) spec = workload.spec;
    yield { ...frame, spec, progress, capacity, decisions, violations, wait };
  }
  return { writes: next.value, update, whole };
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
