// The open timeline's state machine. The table in docs/timeline.md is generated from it.
import type { RowStatus } from '../facts.js';

const ENDS = ['completed', 'failed', 'aborted', 'rolled-back'] as const;

/** What the next row of the same revision may say, beside the same again. A new revision may begin in any status. */
export const STATUSES: Record<RowStatus, { means: string; next: readonly RowStatus[] }> = {
  pending: { means: 'Asked for, and not begun', next: ['in-progress', 'paused', ...ENDS] },
  'in-progress': { means: 'Instances are being replaced', next: ['paused', ...ENDS] },
  paused: { means: 'Held for a person, a timer or a check', next: ['in-progress', ...ENDS] },
  completed: { means: 'The revision is fully out', next: ['pending', 'rolled-back'] },
  failed: { means: 'It could not finish', next: ['pending', 'in-progress', 'rolled-back'] },
  aborted: { means: 'It was called off', next: ['pending', 'in-progress', 'rolled-back'] },
  'rolled-back': { means: 'The earlier revision is back', next: ['pending'] },
};

export const hasEnded = (status: RowStatus): boolean => ENDS.some((end) => end === status);

export const mayFollow = (from: RowStatus, to: RowStatus): boolean => from === to || STATUSES[from].next.includes(to);
