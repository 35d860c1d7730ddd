// Managed clusters log a Rollout's own writes without their bodies. Its ReplicaSets and pods still show the revisions,
// the replicas and the available pods, but not the strategy, the steps or the traffic.
import { once, sum } from '../../../core/collections.js';
import { type Capacity, type Frame, NO_SETTINGS, type UpdateProgress, createFrame } from '../../../core/frame.js';
import { type Observation, ofType } from '../../../core/observation.js';
import { exactly } from '../../../core/range.js';
import { plural } from '../../../core/words.js';
import { type ObjectState, type WriteStep, applyWrites, noObjects } from '../../../kubernetes/apply-writes.js';
import { resolveBudgets } from '../../../kubernetes/budgets.js';
import type { ReplicaSet } from '../../../kubernetes/objects.js';
import { openingOf } from '../../../kubernetes/opening.js';
import { type Write, isWriteOf } from '../../../kubernetes/writes.js';
import { resizeDecision } from '../compare.js';
import type { Rollout } from '../objects.js';
import { rolloutAdapter } from './losses.js';

export interface ReplicaSetsState {
  objects: ObjectState;
  /** No ReplicaSet with pods can be missing from the record. */
  whole: boolean;
  /** As the controller last stamped them on a ReplicaSet. Null once the Rollout seems to be deleted. */
  replicas: number | null;
  restarting: boolean;
  progress: UpdateProgress | null;
}

export const noReplicaSets = (): ReplicaSetsState => ({
  objects: noObjects(),
  whole: false,
  replicas: null,
  restarting: false,
  progress: null,
});

/** A frame, and by revision the replicas that each ReplicaSet with pods was sized for. */
export interface ReplicaSetsMoment {
  frame: Frame;
  sizedFor: ReadonlyMap<string, number | null>;
}

const newestOf = (sets: readonly ReplicaSet[]): ReplicaSet | undefined =>
  sets.toSorted((a, b) => (b.revision ?? 0) - (a.revision ?? 0))[0];

/** One that nothing writes to is not on record. So it is with the stable one, beside a canary that comes and goes. */
function opensWhole(ordered: readonly Observation[], opening: readonly ReplicaSet[]): boolean {
  const versions = ordered
    .filter(ofType('object'))
    .flatMap(({ fact }) => (fact.object.kind === 'ReplicaSet' ? fact.object : []));
  const replicas = newestOf(opening)?.desiredReplicas ?? Infinity;
  const isAlone = new Set(versions.map(({ hash }) => hash)).size === 1;
  const isCut = versions.some(({ size, desiredReplicas }) => size < (desiredReplicas ?? Infinity));
  const isStarting = opening.every(({ revision, available }) => revision !== 1 && available === 0);
  return sum(opening, ({ size }) => size) >= replicas && !(isAlone && (isCut || isStarting));
}

function noteWrite(state: ReplicaSetsState, { write, available }: WriteStep<Rollout>): void {
  const { actor, verb } = write;
  if (isWriteOf(write, 'ReplicaSet')) {
    const { before, after } = write;
    state.whole ||= verb === 'create' && after.revision === 1;
    if (verb === 'delete') state.replicas = after.size ? null : state.replicas;
    else if (!before || before.size !== after.size || before.desiredReplicas !== after.desiredReplicas)
      state.replicas = after.desiredReplicas;
  }
  const restarts =
    isWriteOf(write, 'Pod') && (verb === 'evict' || verb === 'delete') && /argo-rollouts/.test(actor ?? '');
  state.restarting = restarts || (state.restarting && available < (state.replicas ?? 0));
}

/** Without the spec, all that is certain is that no budget is meant to let every pod go. */
function capacityOf(
  { whole, replicas, restarting }: ReplicaSetsState,
  { tracker, byRevision, available }: WriteStep<Rollout>,
): Capacity {
  const sets = [...tracker.replicaSets.values()];
  const newest = newestOf(sets);
  const most = replicas === null ? null : Math.max(0, replicas - Number(restarting));
  const byDefault = (replicas ?? 0) - resolveBudgets(replicas ?? 0, '25%', '25%').maxUnavailable;
  return {
    desired: replicas,
    floor: most === null ? null : { min: Math.min(1, most), max: most },
    likelyFloor: most === null ? undefined : Math.min(most, byDefault),
    ceiling: null,
    available: whole && tracker.from !== 'status' ? available : null,
    from: tracker.from,
    groups: sets
      .filter((set) => set === newest || set.size > 0)
      .map((set) => ({
        id: set.hash,
        role: set === newest ? 'new' : 'old',
        size: set.size,
        available: byRevision.get(set.hash) ?? 0,
      })),
  };
}

function progressOf(
  { progress, whole, replicas }: ReplicaSetsState,
  { tracker, byRevision, write }: WriteStep<Rollout>,
): UpdateProgress | null {
  const sets = [...tracker.replicaSets.values()];
  const newest = newestOf(sets);
  if (!newest || !whole || replicas === null) return progress;
  const key = `${newest.hash}@${newest.revision}`;
  if (progress?.key === key && progress.settled) return progress;
  const available = byRevision.get(newest.hash) ?? 0;
  const settled = available >= replicas && sets.every((set) => set === newest || set.size === 0);
  const isFirstDeploy = progress?.key === key ? progress.beganAs : newest.revision === 1 && write.verb === 'create';
  const has = `ReplicaSet ${newest.hash} has ${available} of ${plural(replicas, 'pod')} available`;
  return {
    key,
    revision: newest.revision?.toString() ?? null,
    strategy: null,
    outcome: settled ? 'completed' : 'unknown',
    reason: settled
      ? `${has}, and no other has any.`
      : `${has}. Only the Rollout says whether it is paused or aborted.`,
    settled,
    settings: { ...NO_SETTINGS, replicas: { ...exactly(replicas), source: 'given' } },
    beganAs: isFirstDeploy ? 'first-deploy' : undefined,
  };
}

/** Amid a history a resize is one of the controller's decisions. By itself it is only somebody's write. */
function resizeIn({ before, after, verb, basis, actor, ref, at }: Write<ReplicaSet>, whole: boolean): Partial<Frame> {
  const from = before?.size ?? (verb === 'create' ? 0 : after.size);
  if (basis === 'refused' || verb === 'delete' || from === after.size) return {};
  if (whole)
    return {
      decisions: [{ seen: resizeDecision(after.hash, from, after.size), ref, expected: [], result: 'undetermined' }],
    };
  const text = `${actor ?? 'someone'} resizes ReplicaSet ${after.hash} ${from}→${after.size}`;
  return { events: [{ type: 'action', action: 'scale', automatic: true, actor, text, ref, at }] };
}

export function replayReplicaSets(
  id: string,
  ordered: readonly Observation[],
  controller: Frame['controller'],
  state: ReplicaSetsState,
): ReplicaSetsMoment[] {
  const moments: ReplicaSetsMoment[] = [];
  const adapter = rolloutAdapter(() => undefined);
  const opening = once(() => openingOf(ordered, []).objects.filter((object) => object.kind === 'ReplicaSet'));
  state.whole ||= opensWhole(ordered, opening());
  state.replicas ??= newestOf(opening())?.desiredReplicas ?? null;
  // Nothing here rests on the Rollout's own writes, so that they have no body is no damage.
  const dependents = ordered.filter(({ fact }) => fact.type !== 'request' || fact.kind !== 'Rollout');
  applyWrites(id, dependents, adapter, state.objects, (step) => {
    const { write, tracker, losses, damage } = step;
    if (write.basis !== 'refused') noteWrite(state, step);
    if (isWriteOf(write, 'ReplicaSet') && write.after.size < (write.before?.size ?? 0)) adapter.noteCut(write);
    state.progress = progressOf(state, step);
    const frame = createFrame({
      at: write.at,
      ref: write.ref,
      controller,
      progress: state.progress,
      capacity: capacityOf(state, step),
      losses,
      damage,
      blocker: step.blocker,
      ...(isWriteOf(write, 'ReplicaSet') && resizeIn(write, state.whole)),
    });
    const active = [...tracker.replicaSets.values()].filter(({ size }) => size > 0);
    moments.push({ frame, sizedFor: new Map(active.map(({ hash, desiredReplicas }) => [hash, desiredReplicas])) });
  });
  return moments;
}
