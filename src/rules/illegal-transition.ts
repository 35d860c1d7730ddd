// A change that the state machine forbids, or a state that it cannot reach.
// Each controller holds its own table of transitions, and puts what breaks it on the frame.
import type { Basis } from '../core/record.js';
import { type Repeats, closeQuiet, foldViolation, occasionOf, reportAll } from './repeats.js';
import type { Rule } from './rule.js';

const FATE: Record<Basis, string> = {
  stored: '',
  attempted: ' Whether the write was stored is unknown.',
  refused: ' The write was refused.',
};

export const illegalTransition: Rule<Repeats> = {
  id: 'illegal-transition',
  restsOn: ['status', 'sizes'],
  init: () => new Map(),
  frame(open, frame, context) {
    closeQuiet(open, frame, context);
    for (const violation of frame.violations) {
      if (violation.rule !== 'illegal-transition') continue;
      const { basis, message, statesBasis } = violation;
      // A refused write shows a guard that held.
      const severity = basis === 'refused' ? 'note' : (violation.severity ?? 'error');
      foldViolation(open, occasionOf(frame, violation), frame, violation, {
        severity,
        message: statesBasis ? message : message + FATE[basis],
      });
    }
  },
  tick: reportAll,
};
