// What `kubectl argo rollouts` writes to a Rollout's status.
import type { ResolvedSpec } from './spec.js';
import { INCONCLUSIVE, type Status, isPromoted, pauseFor } from './state.js';

/** Clears the pause. If there is none, or it is for an inconclusive analysis, the client skips the step itself. */
function promote({ steps }: ResolvedSpec, status: Status): Status {
  const skips = (!status.pauses.length || pauseFor(status, INCONCLUSIVE)) && status.stepIndex < steps.length;
  if (!skips) return { ...status, pauses: [] };
  return { ...status, pauses: [], controllerPause: false, stepIndex: status.stepIndex + 1 };
}

export const COMMANDS = {
  abort: (_: ResolvedSpec, status: Status): Status => ({ ...status, abort: true }),
  retry: (_: ResolvedSpec, status: Status): Status => ({ ...status, abort: false }),
  promote,
  'promote-full': (_: ResolvedSpec, status: Status): Status => ({ ...status, promoteFull: !isPromoted(status) }),
};
