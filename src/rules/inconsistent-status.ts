// A counter, condition, phase or timestamp contradicts the facts beside it.
// Each controller knows what its own status means, and puts the contradictions on the frame.
import { type Repeats, closeQuiet, foldViolation, occasionOf, reportAll } from './repeats.js';
import type { Rule } from './rule.js';

export const inconsistentStatus: Rule<Repeats> = {
  id: 'inconsistent-status',
  restsOn: ['status'],
  init: () => new Map(),
  frame(open, frame, context) {
    closeQuiet(open, frame, context);
    for (const violation of frame.violations) {
      if (violation.rule !== 'inconsistent-status') continue;
      const severity = violation.basis === 'refused' ? 'note' : 'warning';
      foldViolation(open, occasionOf(frame, violation), frame, violation, { severity, message: violation.message });
    }
  },
  tick: reportAll,
};
