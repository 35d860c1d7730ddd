import { availabilityDip } from './availability-dip.js';
import { illegalTransition } from './illegal-transition.js';
import { inconsistentStatus } from './inconsistent-status.js';
import { modelDivergence } from './model-divergence.js';
import { recordGap } from './record-gap.js';
import type { Rule } from './rule.js';
import { surgeExceeded } from './surge-exceeded.js';

export const RULES: readonly Rule[] = [
  availabilityDip,
  surgeExceeded,
  illegalTransition,
  inconsistentStatus,
  modelDivergence,
  recordGap,
];
