// StatefulSets and DaemonSets have no ReplicaSets: their controllers delete and create the pods themselves.
import { groupBy } from '../../domain/collections.js';
import type { Capacity, Frame, Loss } from '../../domain/frame.js';
import type { DaemonSet, Pod, StatefulSet } from '../../domain/objects.js';
import type { Observation } from '../../domain/observation.js';
import { exactly } from '../../domain/range.js';
import { isFinished } from '../../models/apps/rules.js';
import type { Violation } from '../../models/violation.js';
import { breachBy } from '../kubernetes/breaches.js';
import type { Budgets } from '../../models/budgets.js';
import { type CourseState, type Turn, followCourse } from '../kubernetes/course.js';
import { isLive } from '../kubernetes/fleet.js';
import { byPodController } from '../kubernetes/losses.js';
import { order } from '../kubernetes/order.js';
import { type Write, isWriteOf, relatedSubjects } from '../kubernetes/writes.js';
import type { Context, Replayer } from '../replayer.js';
import { frameOf, opensWithKnownSpec, showsSpec } from './frames.js';
import { type Leg, type Standing, legAfter, withProgress } from './leg.js';
import { lawfulWait } from './waits.js';

type PodOwner = StatefulSet | DaemonSet;

/** A workload just after a write. */
export interface Scene<W extends PodOwner> {
  workload: W;
  leg: Leg;
  /** Neither terminating nor finished. */
  pods: readonly Pod[];
}

/** One kind's controller, over one stretch of records. */
export interface PodController<W extends PodOwner> {
  stated(workload: W): number;
  /** Is given every turn, before anything is asked about it. */
  see?(turn: Turn<W>): void;
  sizes(workload: W): Budgets & { replicas: number };
  isOutdated(pod: Pod, scene: Scene<W>): boolean;
  /** Why the controller would remove this pod now, if it would. */
  motive(pod: Pod, scene: Scene<W>): 'update' | 'surplus' | null;
  violations(write: Write<Pod>, scene: Scene<W>): Violation[];
  standing(scene: Scene<W>): Standing;
}

export interface PodOwnerState {
  course: CourseState;
  leg: Leg | null;
}

export function podByPod<W extends PodOwner>(
  controllerFor: (ordered: readonly Observation[]) => PodController<W>,
): Replayer<PodOwnerState> {
  return {
    related: (own, carried) => relatedSubjects(own, carried?.course.objects),
    order,
    replay: (ordered, context, carried) => replay(controllerFor(ordered), ordered, context, carried),
  };
}

function* replay<W extends PodOwner>(
  controller: PodController<W>,
  ordered: readonly Observation[],
  context: Context,
  carried: PodOwnerState | null,
): Generator<Frame, PodOwnerState> {
  let leg = carried?.leg ?? null;
  let specKnown = carried !== null || opensWithKnownSpec(ordered, context);

  function sceneOf({ workload, objects }: Turn<W>): Scene<W> | null {
    const pods = [...objects.values()].filter((object) => object.kind === 'Pod').filter(isLive);
    return workload && leg && { workload, leg, pods };
  }

  function ownLoss(turn: Turn<W>, write: Write, pods: number): Loss | null {
    const scene = sceneOf(turn);
    return scene && isWriteOf(write, 'Pod') ? lossTo(controller, write, scene, pods, turn.available) : null;
  }

  const course = followCourse(context.workload, ordered, { ...controller, ownLoss }, carried?.course ?? null);
  let step = course.next();
  for (; !step.done; step = course.next()) {
    const turn = step.value;
    const { write, workload } = turn;
    controller.see?.(turn);
    specKnown ||= showsSpec(turn);
    leg = legAfter(leg, turn);
    const scene = sceneOf(turn);
    leg &&= withProgress(leg, scene, (each) => controller.standing(each));

    const frame = frameOf(turn, context);
    const broken = scene && specKnown && isWriteOf(write, 'Pod') ? controller.violations(write, scene) : [];
    const advice = 'Look for a second controller that manages these pods.';
    const told = {
      ...frame,
      progress: leg?.progress ?? null,
      capacity: {
        ...(workload && specKnown ? boundsOf(controller.sizes(workload)) : { floor: null, ceiling: null }),
        available: workload || turn.own ? turn.available : null,
        from: turn.fleet.from,
        groups: scene ? groupsOf(controller, scene, turn) : [],
      },
      breaches: [...frame.breaches, ...broken.map(breachBy(write, 'illegal-transition', 'controller', advice))],
    };
    yield { ...told, wait: lawfulWait(turn, told.progress, told.capacity) };
  }
  return { course: step.value, leg };
}

/** Where the record names nobody, a deletion is the controller's only if it had cause and kept to its budget. */
function lossTo<W extends PodOwner>(
  controller: PodController<W>,
  write: Write<Pod>,
  scene: Scene<W>,
  pods: number,
  left: number,
): Loss | null {
  const { after: pod, ref, at } = write;
  const motive = controller.motive(pod, scene);
  const { replicas, maxUnavailable } = controller.sizes(scene.workload);
  const affordable = pods === 0 || left >= replicas - maxUnavailable;
  const likely = !pod.disruption && (isFinished(pod) || motive === 'surplus' || (motive === 'update' && affordable));
  if (!(byPodController(write) ?? likely)) return null;
  const text = `the controller deletes ${pod.name}${motive === 'update' ? ' to update it' : ''}: leaves ${left}`;
  return { pods, cause: 'controller', how: 'scaled-down', text, actor: null, ref, at };
}

const boundsOf = (sizes: Budgets & { replicas: number }): Pick<Capacity, 'floor' | 'ceiling'> => ({
  floor: exactly(sizes.replicas - sizes.maxUnavailable),
  ceiling: exactly(sizes.replicas + sizes.maxSurge),
});

function groupsOf<W extends PodOwner>(
  controller: PodController<W>,
  scene: Scene<W>,
  turn: Turn<W>,
): Capacity['groups'] {
  return [...groupBy(scene.pods, ({ hash }) => hash ?? 'unlabelled')].map(([id, pods]) => ({
    id,
    role: pods[0] && controller.isOutdated(pods[0], scene) ? 'old' : 'new',
    size: pods.length,
    available: turn.byRevision.get(id) ?? null,
  }));
}
