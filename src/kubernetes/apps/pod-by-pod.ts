// StatefulSets and DaemonSets have no ReplicaSets: their controllers delete and create the pods themselves.
import { groupBy } from '../../core/collections.js';
import type { ReplayContext, Resource, WorkloadController } from '../../core/controller.js';
import type { FailedCheck } from '../../core/failed-check.js';
import type { Capacity, Frame, Loss } from '../../core/frame.js';
import type { Observation } from '../../core/observation.js';
import { exactly } from '../../core/range.js';
import { type ObjectState, type WriteStep, applyWrites, noObjects } from '../apply-writes.js';
import type { Budgets } from '../budgets.js';
import { byPodController } from '../losses.js';
import type { DaemonSet, Pod, StatefulSet } from '../objects.js';
import { order } from '../order/order.js';
import { isLive } from '../pod-tracker.js';
import { AUTOSCALERS, PODS } from '../resources.js';
import { violationBy } from '../violations.js';
import { type Write, isWriteOf, relatedSubjects } from '../writes.js';
import { frameOf, opensWithKnownSpec, replayApp, showsSpec, troubleIn } from './frames.js';
import { isFinished } from './server-rules.js';
import { type AppUpdate, type UpdateStatus, updateAfter, withProgress } from './updates.js';
import { expectedWait } from './waits.js';

type PodOwner = StatefulSet | DaemonSet;

/** A workload just after a write. */
export interface PodOwnerSnapshot<W extends PodOwner> {
  workload: W;
  update: AppUpdate;
  /** Neither terminating nor finished. */
  pods: readonly Pod[];
  /** Why some are not ready, to follow a clause. */
  trouble: string;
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
  objects: ObjectState;
  update: AppUpdate | null;
  /** Null before the first window. */
  specKnown: boolean | null;
}

export function podByPod<W extends PodOwner>(
  workloads: Resource,
  controllerFor: (window: readonly Observation[]) => PodController<W>,
): WorkloadController<PodOwnerState> {
  return {
    kind: workloads.kind,
    resources: [workloads, PODS, AUTOSCALERS],
    releaseOption: 'kubernetesVersion',
    related: relatedSubjects,
    order,
    init: () => ({ objects: noObjects(), update: null, specKnown: null }),
    replay: (state, window, context, emit) =>
      replayApp(state.objects, window, context, emit, (take) =>
        replay(controllerFor(window), state, window, context, take),
      ),
  };
}

function replay<W extends PodOwner>(
  controller: PodController<W>,
  state: PodOwnerState,
  window: readonly Observation[],
  context: ReplayContext,
  emit: (frame: Frame) => void,
): void {
  state.specKnown ??= opensWithKnownSpec(window, context);

  function snapshotOf(step: WriteStep<W>): PodOwnerSnapshot<W> | null {
    const { workload, objects } = step;
    const pods = [...objects.values()].filter((object) => object.kind === 'Pod').filter(isLive);
    return workload && state.update && { workload, update: state.update, pods, trouble: troubleIn(step) };
  }
  function ownLoss(step: WriteStep<W>, write: Write, pods: number): Loss | null {
    const snapshot = snapshotOf(step);
    return snapshot && isWriteOf(write, 'Pod') ? lossTo(controller, write, snapshot, pods, step.available) : null;
  }

  applyWrites(context.workload, window, { ...controller, ownLoss }, state.objects, (step) => {
    const { write, workload } = step;
    controller.see?.(step);
    state.specKnown ||= showsSpec(step);
    state.update = updateAfter(state.update, step);
    const snapshot = snapshotOf(step);
    state.update &&= withProgress(state.update, snapshot, (each) => controller.standing(each));

    const frame = frameOf(step, context);
    const failed =
      snapshot && state.specKnown && isWriteOf(write, 'Pod') ? controller.failedChecks(write, snapshot) : [];
    const advice = 'Look for a second controller that manages these pods.';
    frame.violations = [
      ...frame.violations,
      ...failed.map(violationBy(write, 'illegal-transition', 'controller', advice)),
    ];
    frame.progress = state.update?.progress ?? null;
    frame.capacity = {
      ...(workload && state.specKnown ? boundsOf(controller.sizes(workload)) : { floor: null, ceiling: null }),
      desired: workload && controller.sizes(workload).replicas,
      available: workload || step.own ? step.available : null,
      from: step.tracker.from,
      groups: snapshot ? groupsOf(controller, snapshot, step) : [],
    };
    frame.wait = expectedWait(frame.progress, frame.capacity);
    emit(frame);
  });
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
