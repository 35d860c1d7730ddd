// What a sync should do next, going by what its release was meant to do.
import type { ResolvedSpec } from './spec.js';
import { isHalted, resizes } from './resizes.js';
import { type RolloutState, conditionOf, rolesOf, stableHash } from './state.js';
import { stepCompletes } from './steps.js';
import type { Behaviours } from './releases.js';

export interface Move {
  /** Names the move; the catalogue of known faults matches on it. */
  name: string;
  text: string;
}

export function dueMove(resolved: ResolvedSpec, state: RolloutState, behaviours: Behaviours): Move | null {
  const { template, status, scalingEvent } = state;
  if (conditionOf(status, 'InvalidSpec')?.status === 'True' || resolved.paused || isHalted(resolved, state, behaviours))
    return null;
  if (scalingEvent) return { name: 'scaling-event', text: 'get past a change of replicas, which every sync stops at' };
  if (!rolesOf(state).newRS) return { name: 'create', text: 'create a ReplicaSet for the new template' };

  // A ReplicaSet that outlives its deadline holds nothing up, and has a rule of its own.
  const [resize] = resizes(resolved, { ...state, now: null }, behaviours);
  if (resize) {
    const role = resize.hash === template ? 'new' : resize.hash === stableHash(status) ? 'stable' : 'old';
    return {
      name: `${role}-${resize.to > resize.from ? 'up' : 'down'}`,
      text: `scale the ${role} ReplicaSet ${resize.hash} from ${resize.from} to ${resize.to}`,
    };
  }
  const index = status.currentStepIndex ?? 0;
  const step = resolved.steps[index];
  const awaitsOthers =
    step?.plugin !== undefined || status.canary?.weights?.verified === false || resolved.progressThreshold;
  if (resolved.strategy === 'blue-green' || awaitsOthers || !stepCompletes(resolved, state, false, behaviours))
    return null;
  return { name: 'step', text: `go on from step ${index + 1}, which is done` };
}
