import { ruleOfViolations } from './violations.js';

/** An update goes on past an analysis or a pause that should have held it. */
export const gateBypassed = ruleOfViolations('gate-bypassed', {
  severity: ({ basis }) => (basis === 'refused' ? 'note' : 'error'),
});
