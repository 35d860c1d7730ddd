// The controller's writes that are no decisions, and that a loop may consist of.
import type { StatusWrite } from '../../core/frame.js';
import type { RolloutStatus } from './rollout.js';
import { progressReason } from './status.js';

export function conditionStatusWrites(before: RolloutStatus, after: RolloutStatus): StatusWrite[] {
  const value = progressReason(after);
  return value && value !== progressReason(before) ? [{ kind: 'condition', name: 'Progressing', value }] : [];
}

export const deadlineStatusWrite = (hash: string, set: boolean): StatusWrite => ({
  kind: 'deadline',
  name: hash,
  value: set ? 'set' : 'removed',
});
