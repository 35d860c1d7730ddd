// The parts of a frame that Deployments, StatefulSets and DaemonSets have in common.
import { groupBy } from '../../core/collections.js';
import type { ReplayContext } from '../../core/controller.js';
import { type Frame, createFrame } from '../../core/frame.js';
import { type Observation, partsOf } from '../../core/observation.js';
import { UNKNOWN } from '../../core/range.js';
import type { Cause } from '../../core/report.js';
import { listed } from '../../core/words.js';
import type { ObjectState, WriteStep } from '../apply-writes.js';
import { FETCH_BODIES } from '../damage.js';
import type { Pod } from '../objects.js';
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

/** It has no progress and no capacity yet. */
export function frameOf(step: WriteStep<App>, context: ReplayContext): Frame {
  const { write, workload, losses, actions, damage } = step;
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

function stateOf({ trouble, crashed, phase }: Pod): string {
  if (trouble) return trouble;
  if (crashed) return 'crashed';
  return phase === 'Running' ? 'running but not ready' : 'starting';
}

/** Why pods are not available, as an aside: ` (2 ImagePullBackOff and 1 not ready)`. */
export function troubleOf(pods: readonly Pod[]): string {
  const unready = pods.filter(({ ready }) => !ready);
  const kinds = groupBy(unready, stateOf);
  return unready.length ? ` (${listed([...kinds].map(([what, alike]) => `${alike.length} ${what}`))})` : '';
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
