// The sizes that one sync writes, for each of the three strategies.
import { sum } from '../../../core/collections.js';
import { type Sizes, nextSizes } from './basic-canary.js';
import { type ReplicaSetResize, oldInBlueGreen, oldInCanary, resize } from './old-replica-sets.js';
import type { ResolvedSpec } from './spec.js';
import { type ReplicaSetState, type RolloutState, type Roles, isDue, isPromoted, pausedFor, rolesOf } from './state.js';
import type { Behaviours } from './releases.js';
import { aimedWeight, recordedWeight, routedSizes } from './weights.js';

const NO_PODS = { size: 0, available: 0 };

function blueGreenSize(
  { replicas, previewReplicas, paused }: ResolvedSpec,
  { template, status }: RolloutState,
): number {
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
  resolved: ResolvedSpec,
  state: RolloutState,
  { newRS, stable, old }: Roles,
  routed: number | undefined,
  behaviours: Behaviours,
): Sizes {
  if (resolved.strategy === 'blue-green') return { new: blueGreenSize(resolved, state), stable: resolved.replicas };
  if (resolved.strategy === 'routed-canary') return routedSizes(resolved, state, routed, behaviours);
  const { replicas, maxSurge, maxUnavailable } = resolved;
  const share = { replicas, maxSurge, maxUnavailable, weight: aimedWeight(resolved, state, behaviours) };
  return nextSizes(
    share,
    newRS ?? NO_PODS,
    stable ?? null,
    sum(old, ({ size }) => size),
    behaviours,
  );
}

function sizeOfNew(resolved: ResolvedSpec, state: RolloutState, newRS: ReplicaSetState, wanted: number): number {
  if (!state.status.abort || !resolved.abortDelay || isPromoted(state.status)) return wanted;
  return isDue(newRS, state.now) ? 0 : newRS.size;
}

/** A user's pause and an inconclusive analysis stop a canary's scaling, even on abort. */
export const isHalted = (resolved: ResolvedSpec, state: RolloutState, behaviours: Behaviours): boolean =>
  resolved.strategy !== 'blue-green' &&
  (resolved.paused || pausedFor(state.status, 'InconclusiveAnalysisRun')) &&
  (behaviours.pauseHaltsScalingEvents || !state.scalingEvent);

/** `routed` is the canary weight as this sync leaves it, if the sync changed it. */
export function resizes(
  resolved: ResolvedSpec,
  state: RolloutState,
  behaviours: Behaviours,
  routed?: number,
): ReplicaSetResize[] {
  const roles = rolesOf(state);
  const { newRS, stable } = roles;
  // A new template first resets the status; sizes follow in the next sync.
  const resetting = (state.status.currentPodHash ?? state.template) !== state.template && !state.scalingEvent;
  const blueGreen = resolved.strategy === 'blue-green';
  const wanted = wantedSizes(resolved, state, roles, recordedWeight(state), behaviours);

  if (!newRS && (behaviours.createsFirst || (!state.scalingEvent && (blueGreen || !resetting)))) {
    const created = { hash: state.template, revision: Infinity, size: 0, available: 0, scaleDownAt: null };
    const size = behaviours.createsAtSize ? wanted.new : 0;
    const replicaSets = [...state.replicaSets, { ...created, size }];
    return [...resize(created, size), ...resizes(resolved, { ...state, replicaSets }, behaviours, routed)];
  }
  if (resetting || isHalted(resolved, state, behaviours)) return [];

  const forgotten =
    blueGreen && behaviours.holdsActiveOnly && state.status.blueGreen?.activeSelector === state.template;
  const ofStable = stable && !forgotten ? resize(stable, wanted.stable) : [];
  if (ofStable.length && !blueGreen) return ofStable;
  const afterRouting =
    routed === undefined || resolved.strategy !== 'routed-canary'
      ? wanted
      : wantedSizes(resolved, state, roles, routed, behaviours);
  const ofNew = newRS ? resize(newRS, sizeOfNew(resolved, state, newRS, afterRouting.new)) : [];
  const retired = stable && forgotten && behaviours.retiresStable ? [stable, ...roles.old] : roles.old;
  if (blueGreen) return [...ofStable, ...ofNew, ...oldInBlueGreen(resolved, state, retired, behaviours)];
  return ofNew.length ? ofNew : oldInCanary(resolved, state, roles.old, behaviours);
}
