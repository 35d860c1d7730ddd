import { ruleOfBreaches } from './breaches.js';

/** A stretch, or a kind of line, that the input lacks and that the verdict would have needed. */
export const recordGap = ruleOfBreaches('record-gap', { severity: () => 'warning' });
