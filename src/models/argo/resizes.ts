// The sizes that one sync writes, for each of the three strategies.
import { sum } from '../../domain/collections.js';
import { type Sizes, nextSizes } from './basic-canary.js';
import { type Resize, oldInBlueGreen, oldInCanary, resize } from './old-replica-sets.js';
import type { Plan } from './plan.js';
import { type ReplicaSet, type RolloutState, type Roles, isDue, isPromoted, pausedFor, rolesOf } from './state.js';
import type { Traits } from './traits.js';
import { aimedWeight, recordedWeight, routedSizes } from './weights.js';

const NO_PODS = { size: 0, available: 0 };

function blueGreenSize({ replicas, previewReplicas, paused }: Plan, { template, status }: RolloutState): number {
  const active = status.blueGreen?.activeSelector;
  if (previewReplicas === null || !active || active === template || status.promoteFull) return replicas;
  const approved =
    template === status.currentPodHash &&
    !paused &&
    !status.pauseConditions?.length &&
    status.blueGreen?.scaleUpPreviewCheckPoint;
  return approved ? replicas : previewReplicas;
}

/** What the strategy wants of the new and the stable ReplicaSet, before any delay. */
export function wantedSizes(
  plan: Plan,
  state: RolloutState,
  { fresh, stable, old }: Roles,
  routed: number | undefined,
  traits: Traits,
): Sizes {
  if (plan.strategy === 'blue-green') return { new: blueGreenSize(plan, state), stable: plan.replicas };
  if (plan.strategy === 'routed-canary') return routedSizes(plan, state, routed, traits);
  const { replicas, maxSurge, maxUnavailable } = plan;
  const share = { replicas, maxSurge, maxUnavailable, weight: aimedWeight(plan, state, traits) };
  return nextSizes(
    share,
    fresh ?? NO_PODS,
    stable ?? null,
    sum(old, ({ size }) => size),
    traits,
  );
}

function sizeOfNew(plan: Plan, state: RolloutState, fresh: ReplicaSet, wanted: number): number {
  if (!state.status.abort || !plan.abortDelay || isPromoted(state.status)) return wanted;
  return isDue(fresh, state.now) ? 0 : fresh.size;
}

/** A user's pause and an inconclusive analysis stop a canary's scaling, even on abort. */
export const isHalted = (plan: Plan, state: RolloutState, traits: Traits): boolean =>
  plan.strategy !== 'blue-green' &&
  (plan.paused || pausedFor(state.status, 'InconclusiveAnalysisRun')) &&
  (traits.pauseHaltsScalingEvents || !state.scalingEvent);

/** `routed` is the canary weight as this sync leaves it, if the sync changed it. */
export function resizes(plan: Plan, state: RolloutState, traits: Traits, routed?: number): Resize[] {
  const roles = rolesOf(state);
  const { fresh, stable } = roles;
  // A new template first resets the status; sizes follow in the next sync.
  const resetting = (state.status.currentPodHash ?? state.template) !== state.template && !state.scalingEvent;
  const blueGreen = plan.strategy === 'blue-green';
  const wanted = wantedSizes(plan, state, roles, recordedWeight(state), traits);

  if (!fresh && (traits.createsFirst || (!state.scalingEvent && (blueGreen || !resetting)))) {
    const created = { hash: state.template, revision: Infinity, size: 0, available: 0, scaleDownAt: null };
    const size = traits.createsAtSize ? wanted.new : 0;
    const replicaSets = [...state.replicaSets, { ...created, size }];
    return [...resize(created, size), ...resizes(plan, { ...state, replicaSets }, traits, routed)];
  }
  if (resetting || isHalted(plan, state, traits)) return [];

  const forgotten = blueGreen && traits.holdsActiveOnly && state.status.blueGreen?.activeSelector === state.template;
  const ofStable = stable && !forgotten ? resize(stable, wanted.stable) : [];
  if (ofStable.length && !blueGreen) return ofStable;
  const afterRouting =
    routed === undefined || plan.strategy !== 'routed-canary'
      ? wanted
      : wantedSizes(plan, state, roles, routed, traits);
  const ofNew = fresh ? resize(fresh, sizeOfNew(plan, state, fresh, afterRouting.new)) : [];
  const retired = stable && forgotten && traits.retiresStable ? [stable, ...roles.old] : roles.old;
  if (blueGreen) return [...ofStable, ...ofNew, ...oldInBlueGreen(plan, state, retired, traits)];
  return ofNew.length ? ofNew : oldInCanary(plan, state, roles.old, traits);
}
