import { type Breach, type Capacity, type Frame, type Judged, NO_CAPACITY, UNEVENTFUL } from '../../domain/frame.js';
import type { Deployment, ReplicaSet } from '../../domain/objects.js';
import type { Observation } from '../../domain/observation.js';
import { exactly } from '../../domain/range.js';
import { sameJson } from '../../domain/same-json.js';
import { compareTimes } from '../../domain/time.js';
import { statusViolations } from '../../models/deployment/invariants.js';
import { type DeploymentSettings, ceilingOf, floorOf, settingsOf, sortOut } from '../../models/deployment/state.js';
import { controllerOf, frameOf, opensWithKnownSpec, showsSpec } from '../apps/frames.js';
import { breachBy } from '../kubernetes/breaches.js';
import { type Leg, legAfter, withProgress } from '../apps/leg.js';
import { lawfulWait } from '../apps/waits.js';
import { type CourseState, type Turn, followCourse } from '../kubernetes/course.js';
import { order } from '../kubernetes/order.js';
import { followSight } from '../kubernetes/sight.js';
import { type Write, isWriteOf, relatedSubjects } from '../kubernetes/writes.js';
import type { Context, Replayer } from '../replayer.js';
import { followCuts, isOutsider } from './cuts.js';
import { reportedResizes } from './events.js';
import { standingOf } from './progress.js';
import { type Memory, NO_MEMORY, brokenBy, dueResize, isProportional, judgeResize, remember } from './resizes.js';

export interface DeploymentState {
  course: CourseState;
  leg: Leg | null;
  /** The record has shown every ReplicaSet. */
  whole: boolean;
}

export const deploymentReplayer: Replayer<DeploymentState> = {
  related: (own, carried) => relatedSubjects(own, carried?.course.objects),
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
    const step = frames.next();
    for (
      let next;
      (next = reported.at(-1)) && (step.done || compareTimes(next.at, step.value.at) < 0);
      reported.pop()
    ) {
      const { at, judged } = next;
      yield { ...UNEVENTFUL, at, ref: judged.ref, controller, progress, capacity, decisions: [judged] };
    }
    if (step.done) return step.value;
    ({ progress, capacity } = step.value);
    yield step.value;
  }
}

function* replay(
  ordered: readonly Observation[],
  context: Context,
  carried: DeploymentState | null,
): Generator<Frame, DeploymentState> {
  let leg = carried?.leg ?? null;
  let whole = carried?.whole ?? false;
  let specKnown = carried !== null || opensWithKnownSpec(ordered, context);
  let settings: DeploymentSettings | null = null;
  let undoes: number | null = null;
  let memory = NO_MEMORY;
  let spec: Frame['spec'];
  const seesAll = followSight(ordered, whole);
  const cuts = followCuts(() => isProportional(memory));
  const course = followCourse(context.workload, ordered, cuts, carried?.course ?? null);

  let step = course.next();
  for (; !step.done; step = course.next()) {
    const turn = step.value;
    const { write, workload, own, fleet } = turn;
    const frame = frameOf(turn, context);
    const decisions: Judged[] = [];
    const breaches = [...frame.breaches];
    // Between two listings, any number of writes may lie.
    const certain = whole && specKnown && settings !== null && write.verb !== 'seen';

    if (isWriteOf(write, 'ReplicaSet') && write.verb !== 'delete') {
      const made = write.verb === 'create';
      if (write.basis !== 'refused' && (made || write.before) && write.after.size !== (write.before?.size ?? 0)) {
        cuts.note(write);
        [decisions[0], memory] = judgeResize(memory, write, certain);
      }
      if (certain && (decisions[0] ? decisions[0].result === 'diverged' : made))
        breaches.push(...resizeBreaches(memory, write));
    }

    if (own && own.basis !== 'refused') {
      settings = workload && settingsOf(workload.spec);
      if (settings) breaches.push(...statusBreaches(own, settings));
      else memory = NO_MEMORY;
    }
    if (settings && (own || write.after.kind === 'ReplicaSet'))
      memory = remember(memory, { settings, sets: [...fleet.replicaSets.values()] });
    specKnown ||= showsSpec(turn);
    whole = seesAll(turn);

    const earlier = leg;
    leg = legAfter(leg, turn);
    if (leg !== earlier && settings)
      undoes = leg?.began === 'edited' ? (sortOut(settings, fleet.replicaSets.values()).fresh?.revision ?? null) : null;
    leg &&= withProgress(leg, workload && settings && { workload, turn, leg, settings, undoes }, standingOf);
    const capacity = capacityOf(turn, specKnown ? settings : null, certain && !(decisions[0] && isOutsider(write)));
    const progress = leg?.progress ?? null;
    const wait = (certain ? dueResize(memory) : null) ?? lawfulWait(turn, progress, capacity);
    if (workload && !(spec && (!own || sameJson(spec, workload.spec)))) spec = workload.spec;
    yield { ...frame, spec, progress, capacity, decisions, breaches, wait };
  }
  return { course: step.value, leg, whole };
}

function resizeBreaches(memory: Memory, write: Write<ReplicaSet>): Breach[] {
  const advice = 'Look for a second controller or a tool that writes this Deployment’s ReplicaSets.';
  return isOutsider(write)
    ? []
    : brokenBy(memory, write).map(breachBy(write, 'illegal-transition', 'controller', advice));
}

function statusBreaches(write: Write<Deployment>, settings: DeploymentSettings): Breach[] {
  if (write.before && sameJson(write.before.status, write.after.status)) return [];
  const advice = 'Look for a second writer of this Deployment’s status.';
  return statusViolations(write.after, settings).map(breachBy(write, 'inconsistent-status', 'unknown', advice));
}

/** `answerable`: the sizes are all on record and are the controller's doing, so that it can be held to its ceiling. */
function capacityOf(turn: Turn<Deployment>, settings: DeploymentSettings | null, answerable: boolean): Capacity {
  const { fleet, byRevision, available, workload } = turn;
  return {
    floor: settings && exactly(floorOf(settings)),
    ceiling: settings && { min: ceilingOf(settings), max: answerable ? ceilingOf(settings) : Infinity },
    available: workload || turn.own ? available : null,
    from: fleet.from,
    groups: [...fleet.replicaSets.values()].map(({ hash, template, size }) => ({
      id: hash,
      role: template === settings?.template ? 'new' : 'old',
      size,
      available: byRevision.get(hash) ?? null,
    })),
  };
}
