// The controller's writes that are no decisions, and that a loop may consist of.
import type { Touch } from '../../domain/frame.js';
import type { RolloutStatus } from '../../domain/rollout.js';
import { progressReason } from '../../models/argo/state.js';

export function conditionTouches(before: RolloutStatus, after: RolloutStatus): Touch[] {
  const value = progressReason(after);
  return value && value !== progressReason(before) ? [{ target: 'the Progressing condition', value }] : [];
}

export const deadlineTouch = (hash: string, set: boolean): Touch => ({
  target: `the scale-down deadline of ${hash}`,
  value: set ? 'set' : 'removed',
});
