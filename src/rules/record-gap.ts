import { ruleOfViolations } from './violations.js';

/** A stretch, or a kind of line, that the input lacks and that the verdict would have needed. */
export const recordGap = ruleOfViolations('record-gap', { severity: () => 'warning' });
