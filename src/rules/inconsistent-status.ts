import { ruleOfBreaches } from './breaches.js';

/** A counter, condition, phase or timestamp contradicts the facts beside it. */
export const inconsistentStatus = ruleOfBreaches('inconsistent-status', {
  severity: ({ basis }) => (basis === 'refused' ? 'note' : 'warning'),
});
