// What a sync should do next, going by what its release was meant to do.
import type { ModelWrite } from '../../core/model.js';
import type { SyncInput } from './compare.js';
import { isSelected } from './model/old-replica-sets.js';
import { isSizedForOther, reconcile } from './model/reconcile.js';
import type { Behaviours } from './model/releases.js';
import { INCONCLUSIVE, isPromoted, pauseFor, replicaSetNamed } from './model/state.js';
import { roleOf } from './scale-downs.js';

export interface Move {
  /** The known faults match on it. */
  name: string;
  text: string;
}

/** A scaling event that this release cannot leave, whichever release it is, shows on one of these ReplicaSets. */
export const isRescaling = ({ spec, state }: SyncInput): boolean =>
  state.replicaSets.some(
    (each) =>
      isSizedForOther(each, spec) &&
      [spec.template, state.status.currentPodHash, state.status.stableRS].includes(each.hash),
  );

export const END_SCALING_EVENT: Move = {
  name: 'scaling-event',
  text: 'go on with the update since the replicas changed',
};

export const finishAbort = (weight: number): Move => ({
  name: 'finish-abort',
  text: `take the last ${weight}% of traffic off the aborted revision`,
});

export function dueMove(input: SyncInput, intended: Behaviours): Move | null {
  const { state, now } = input;
  const { status } = state;
  const spec = { ...input.spec, behaviours: intended };
  if (spec.paused || (spec.strategy !== 'blue-green' && pauseFor(status, INCONCLUSIVE))) return null;
  if (isRescaling(input)) return END_SCALING_EVENT;
  if (!replicaSetNamed(state, spec.template))
    return { name: 'create', text: 'create a ReplicaSet for the new template' };

  const { writes } = reconcile(spec, state, now);
  // A ReplicaSet that outlives its deadline holds nothing up, and has a rule of its own.
  const isExpiry = ({ target, to }: ModelWrite): boolean =>
    to === 0 && replicaSetNamed(state, target)?.scaleDownAt !== null;
  const resize = writes.find((write) => write.kind === 'resize' && !isExpiry(write));
  if (resize) {
    const { target, from, to } = resize;
    const role = roleOf(target, spec.template, status.stableRS);
    return {
      name: `${role}-${Number(to) > Number(from) ? 'up' : 'down'}`,
      text: `scale the ${role} ReplicaSet ${target} from ${from} to ${to}`,
    };
  }
  const weight = writes.find(({ target }) => target === 'weight')?.to;
  // Before 1.1 the status records no weight to hold this against.
  if (weight !== undefined && weight !== (status.weights?.weight ?? 0) && intended.delaysAbortScaleDown)
    return { name: 'weight', text: `set the canary’s weight to ${weight}` };
  if (spec.strategy !== 'blue-green' && status.stableRS !== null && writes.some(({ target }) => target === 'promotion'))
    return { name: 'promotion', text: 'promote it, with every step done and its pods available' };
  if (!writes.some(({ kind }) => kind === 'step')) return null;
  return { name: 'step', text: `go on from step ${status.stepIndex + 1}, which is done` };
}

/** The known faults match on these. */
export function tagsOfMove({ name }: Move, { spec, state }: Pick<SyncInput, 'spec' | 'state'>): string[] {
  const { status, replicaSets } = state;
  const referenced =
    spec.strategy !== 'blue-green' &&
    replicaSets.some(({ hash, size }) => size > 0 && hash !== status.stableRS && isSelected(hash, state));
  const tags = [
    name,
    spec.strategy,
    referenced && 'still-referenced',
    spec.dynamicStableScale && 'dynamic',
    status.abort && 'aborted',
    isPromoted(status) && 'promoted',
    spec.subsets && 'subsets',
    spec.fullWeight > 100 && 'max-weight',
    (replicaSetNamed(state, spec.template)?.available ?? 0) > spec.replicas && 'oversized',
  ];
  return tags.filter((tag) => typeof tag === 'string');
}
