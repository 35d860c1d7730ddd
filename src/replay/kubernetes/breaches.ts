import type { Breach } from '../../domain/frame.js';
import type { Cause } from '../../domain/report.js';
import type { Violation } from '../../models/violation.js';
import type { Write } from './writes.js';

export const breachBy =
  ({ actor, basis, ref }: Pick<Write, 'actor' | 'basis' | 'ref'>, rule: Breach['rule'], cause: Cause, advice: string) =>
  ({ id, text }: Violation): Breach => ({
    rule,
    key: id,
    message: `${actor ? `In a write by ${actor}` : 'In a stored version'}, ${text}.`,
    shows: text,
    advice,
    cause,
    basis,
    ref,
  });
