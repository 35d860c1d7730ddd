import type { FailedCheck } from '../core/failed-check.js';
import type { Violation } from '../core/frame.js';
import type { Cause } from '../core/report.js';
import type { Write } from './writes.js';

export const violationBy =
  (
    { actor, basis, ref }: Pick<Write, 'actor' | 'basis' | 'ref'>,
    rule: Violation['rule'],
    cause: Cause,
    advice: string,
  ) =>
  ({ id, text }: FailedCheck): Violation => ({
    rule,
    key: id,
    message: `${actor ? `In a write by ${actor}` : 'In a stored version'}, ${text}.`,
    shows: text,
    advice,
    cause,
    basis,
    ref,
  });
