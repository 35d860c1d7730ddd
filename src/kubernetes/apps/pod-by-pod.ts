// StatefulSets and DaemonSets have no ReplicaSets: their controllers delete and create the pods themselves.
import { groupBy } from '../../core/collections.js';
import type { FailedCheck } from '../../core/failed-check.js';
import type { Capacity, Frame, Loss } from '../../core/frame.js';
import type { Observation } from '../../core/observation.js';
import { exactly } from '../../core/range.js';
import type { Context, Replayer } from '../../core/replayer.js';
import { type ObjectState, type WriteStep, applyWrites } from '../apply-writes.js';
import type { Budgets } from '../budgets.js';
import { byPodController } from '../losses.js';
import type { DaemonSet, Pod, StatefulSet } from '../objects.js';
import { order } from '../order/order.js';
import { isLive } from '../pod-tracker.js';
import { violationBy } from '../violations.js';
import { type Write, isWriteOf, relatedSubjects } from '../writes.js';
import { frameOf, opensWithKnownSpec, showsSpec } from './frames.js';
import { isFinished } from './server-rules.js';
import { type AppUpdate, type UpdateStatus, updateAfter, withProgress } from './updates.js';
import { lawfulWait } from './waits.js';

type PodOwner = StatefulSet | DaemonSet;

/** A workload just after a write. */
export interface PodOwnerSnapshot<W extends PodOwner> {
  workload: W;
  update: AppUpdate;
  /** Neither terminating nor finished. */
  pods: readonly Pod[];
}

/** One kind's controller, over one stretch of records. */
export interface PodController<W extends PodOwner> {
  stated(workload: W): number;
  /** Is given every step, before anything is asked about it. */
  see?(step: WriteStep<W>): void;
  sizes(workload: W): Budgets & { replicas: number };
  isOutdated(pod: Pod, snapshot: PodOwnerSnapshot<W>): boolean;
  /** Why the controller would remove this pod now, if it would. */
  motive(pod: Pod, snapshot: PodOwnerSnapshot<W>): 'update' | 'surplus' | null;
  failedChecks(write: Write<Pod>, snapshot: PodOwnerSnapshot<W>): FailedCheck[];
  standing(snapshot: PodOwnerSnapshot<W>): UpdateStatus;
}

export interface PodOwnerState {
  writes: ObjectState;
  update: AppUpdate | null;
}

export function podByPod<W extends PodOwner>(
  controllerFor: (ordered: readonly Observation[]) => PodController<W>,
): Replayer<PodOwnerState> {
  return {
    related: (own, carried) => relatedSubjects(own, carried?.writes.objects),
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
  let update = carried?.update ?? null;
  let specKnown = carried !== null || opensWithKnownSpec(ordered, context);

  function snapshotOf({ workload, objects }: WriteStep<W>): PodOwnerSnapshot<W> | null {
    const pods = [...objects.values()].filter((object) => object.kind === 'Pod').filter(isLive);
    return workload && update && { workload, update, pods };
  }

  function ownLoss(step: WriteStep<W>, write: Write, pods: number): Loss | null {
    const snapshot = snapshotOf(step);
    return snapshot && isWriteOf(write, 'Pod') ? lossTo(controller, write, snapshot, pods, step.available) : null;
  }

  const writes = applyWrites(context.workload, ordered, { ...controller, ownLoss }, carried?.writes ?? null);
  let next = writes.next();
  for (; !next.done; next = writes.next()) {
    const step = next.value;
    const { write, workload } = step;
    controller.see?.(step);
    specKnown ||= showsSpec(step);
    update = updateAfter(update, step);
    const snapshot = snapshotOf(step);
    update &&= withProgress(update, snapshot, (each) => controller.standing(each));

    const frame = frameOf(step, context);
    const broken = snapshot && specKnown && isWriteOf(write, 'Pod') ? controller.failedChecks(write, snapshot) : [];
    const advice = 'Look for a second controller that manages these pods.';
    const told = {
      ...frame,
      progress: update?.progress ?? null,
      capacity: {
        ...(workload && specKnown ? boundsOf(controller.sizes(workload)) : { floor: null, ceiling: null }),
        available: workload || step.own ? step.available : null,
        from: step.tracker.from,
        groups: snapshot ? groupsOf(controller, snapshot, step) : [],
      },
      violations: [...frame.violations, ...broken.map(violationBy(write, 'illegal-transition', 'controller', advice))],
    };
    yield { ...told, wait: lawfulWait(step, told.progress, told.capacity) };
  }
  return { writes: next.value, update };
}

/** Where the record names nobody, a deletion is the controller's only if it had cause and kept to its budget. */
function lossTo<W extends PodOwner>(
  controller: PodController<W>,
  write: Write<Pod>,
  snapshot: PodOwnerSnapshot<W>,
  pods: number,
  left: number,
): Loss | null {
  const { after: pod, ref, at } = write;
  const motive = controller.motive(pod, snapshot);
  const { replicas, maxUnavailable } = controller.sizes(snapshot.workload);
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
  snapshot: PodOwnerSnapshot<W>,
  step: WriteStep<W>,
): Capacity['groups'] {
  return [...groupBy(snapshot.pods, ({ hash }) => hash ?? 'unlabelled')].map(([id, pods]) => ({
    id,
    role: pods[0] && controller.isOutdated(pods[0], snapshot) ? 'old' : 'new',
    size: pods.length,
    available: step.byRevision.get(id) ?? null,
  }));
}
