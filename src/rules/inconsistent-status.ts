import { ruleOfViolations } from './violations.js';

/** A counter, condition, phase or timestamp contradicts the facts beside it. */
export const inconsistentStatus = ruleOfViolations('inconsistent-status', {
  severity: ({ basis }) => (basis === 'refused' ? 'note' : 'warning'),
});
