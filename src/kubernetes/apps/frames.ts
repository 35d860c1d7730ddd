// The parts of a frame that Deployments, StatefulSets and DaemonSets have in common.
import { blockerAt, blockerInBrief } from '../../core/blockers.js';
import type { ReplayContext } from '../../core/controller.js';
import { type Frame, createFrame } from '../../core/frame.js';
import { type Observation, partsOf } from '../../core/observation.js';
import { UNKNOWN } from '../../core/range.js';
import type { Cause } from '../../core/report.js';
import type { ObjectState, WriteStep } from '../apply-writes.js';
import { conditionOf } from '../conditions.js';
import { FETCH_BODIES } from '../damage.js';
import type { WorkloadObject } from '../objects.js';
import { withUnseenWrites } from '../unseen-workload.js';
import { violationBy } from '../violations.js';
import type { Write } from '../writes.js';
import { type App, isObserved, serverChecks } from './server-rules.js';

export const builtInController = ({ workload, release }: ReplayContext): Frame['controller'] => ({
  name: `${partsOf(workload).kind.toLowerCase()}-controller`,
  versions: release ?? UNKNOWN,
});

function causeOf({ actor }: Write): Cause {
  if (!actor) return 'unknown';
  return /controller(-manager)?$/.test(actor) ? 'controller' : 'external';
}

function conditionIn(workload: App): Frame['condition'] {
  if (workload.kind === 'Deployment' && workload.spec.paused) return 'paused';
  if (!isObserved(workload)) return 'progressing';
  // Under OnDelete, pods of an earlier template are the normal state of things.
  if (workload.kind !== 'Deployment') return workload.spec.updateStrategy?.type === 'OnDelete' ? 'steady' : null;
  return conditionOf(workload.status, 'Progressing')?.reason === 'ProgressDeadlineExceeded' ? 'failed' : null;
}

/** It has no progress and no capacity yet. */
export function frameOf(step: WriteStep<App>, context: ReplayContext): Frame {
  const { write, workload, losses, actions, damage, blocker } = step;
  const illegal = write.verb === 'delete' ? [] : serverChecks(write.before, write.after);
  const cause = causeOf(write);
  return createFrame({
    at: write.at,
    ref: write.ref,
    controller: builtInController(context),
    labels: workload?.labels,
    losses,

    events: actions,
    damage,
    blocker,
    condition: workload && conditionIn(workload),
    violations: illegal.map(
      violationBy(write, 'illegal-transition', cause, 'Correct the client that made this write.'),
    ),
    checked: workload !== null && write.before !== null,
  });
}

/**
 * An audit log shows an object only as a write leaves it. If the first write to the workload changed its spec, then
 * the settings until that write are not on record.
 */
export function opensWithKnownSpec(ordered: readonly Observation[], { workload }: ReplayContext): boolean {
  const { kind } = partsOf(workload);
  for (const { fact } of ordered) {
    if (fact.type === 'request' && fact.kind === kind && fact.basis !== 'refused') return false;
    if (fact.type === 'object' && fact.object.kind === kind && fact.basis !== 'refused')
      return fact.verb === 'seen' || isObserved(fact.object as App);
  }
  return false;
}

/** The write is to the workload, and shows its spec. */
export const showsSpec = ({ own }: WriteStep<App>): boolean =>
  own !== null && own.verb !== 'seen' && own.basis !== 'refused';

/** Why pods are not available, to follow a clause that says so. */
export function troubleIn({ blocker, write }: WriteStep<WorkloadObject>, isOverdue = false): string {
  const held = blockerAt({ blocker, condition: isOverdue ? 'failed' : null }, write.at);
  return held ? `; ${blockerInBrief(held.blocker)}` : '';
}

/** Runs a replay, and adds the writes to a workload of which the record has no version. */
export function replayApp(
  { objects }: ObjectState,
  window: readonly Observation[],
  context: ReplayContext,
  emit: (frame: Frame) => void,
  replay: (emit: (frame: Frame) => void) => void,
): void {
  const { kind } = partsOf(context.workload);
  const isShown =
    objects.some((object) => object.kind === kind) ||
    window.some(({ fact }) => fact.type === 'object' && fact.object.kind === kind);
  if (isShown) return replay(emit);
  const frames: Frame[] = [];
  replay((frame) => frames.push(frame));
  const controller = builtInController(context);
  for (const frame of withUnseenWrites(frames, window, { kind, controller, advice: FETCH_BODIES })) emit(frame);
}
