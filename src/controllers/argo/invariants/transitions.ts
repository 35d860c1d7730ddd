// Changes of status that no release makes, and that no user's command does.
import type { RolloutStatus } from '../rollout.js';
import { isFullyPromoted, stableHash } from '../status.js';

export interface StatusTransition {
  before: RolloutStatus;
  after: RolloutStatus;
  /** Null if it is not known. */
  stepCount: number | null;
}

/** A sync that was under way when a user aborted has not seen it; once `abortedAt` is set, the controller has. */
const staysAborted = ({ before, after }: StatusTransition): boolean =>
  Boolean(before.abort && before.abortedAt && after.abort && after.abortedAt) &&
  before.currentPodHash === after.currentPodHash;

const movesStable = ({ before, after }: StatusTransition): boolean =>
  stableHash(after) !== undefined && stableHash(after) !== stableHash(before);

/** Each says what is wrong with a move, or nothing. */
export const ILLEGAL_MOVES: Record<string, (move: StatusTransition) => string | false> = {
  'step-out-of-range': ({ before, after: { currentStepIndex: index = 0, currentStepHash }, stepCount }) =>
    index !== before.currentStepIndex &&
    currentStepHash === before.currentStepHash &&
    (index < 0 || index > (stepCount ?? Infinity)) &&
    `The step index became ${index}, and there are ${stepCount ?? 'no fewer than 0'} steps.`,

  'step-goes-back': ({ before, after }) => {
    const from = before.currentStepIndex ?? 0;
    const to = after.currentStepIndex ?? 0;
    // A sync on a stale cache can repeat the write before last.
    return (
      to > 0 &&
      to < from - 1 &&
      before.currentStepHash === after.currentStepHash &&
      `The step index went back from ${from} to ${to}.`
    );
  },

  'steps-while-aborted': (move) => {
    const steps = (move.after.currentStepIndex ?? 0) - (move.before.currentStepIndex ?? 0);
    // One step could be a user's promote.
    return (
      staysAborted(move) &&
      steps > 1 &&
      !isFullyPromoted(move.after) &&
      `The rollout went ${steps} steps on while it was aborted.`
    );
  },

  'promoted-while-aborted': (move) =>
    staysAborted(move) &&
    movesStable(move) &&
    stableHash(move.before) !== undefined &&
    `Revision ${stableHash(move.after)} became stable while its update was aborted.`,

  'stable-is-not-current': (move) =>
    movesStable(move) &&
    ![move.before.currentPodHash, move.after.currentPodHash, undefined].includes(stableHash(move.after)) &&
    move.after.currentPodHash !== undefined &&
    `${stableHash(move.after)} became the stable revision, although the current one is ${move.after.currentPodHash}.`,
};
