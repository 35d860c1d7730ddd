import { createHash } from 'node:crypto';
import type { Finding } from '../core/report.js';

/** A finding that no frame gave rise to. `occasion` tells it from the rule's others, in any run. */
export const findingOf = (
  occasion: readonly unknown[],
  { rule, message, ...rest }: Pick<Finding, 'rule' | 'message'> & Partial<Finding>,
): Finding => ({
  id: createHash('sha256')
    .update(JSON.stringify([rule, ...occasion]))
    .digest('hex')
    .slice(0, 12),
  rule,
  severity: 'error',
  cause: 'unknown',
  update: null,
  message,
  why: null,
  advice: null,
  from: null,
  to: null,
  ongoing: false,
  facts: {},
  evidence: [],
  knownFault: null,
  ignored: null,
  ...rest,
});
