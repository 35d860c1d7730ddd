import type { Basis } from '../kubernetes/facts.js';
import { ruleOfViolations } from './violations.js';

const FATE: Record<Basis, string> = {
  stored: '',
  attempted: ' Whether the write was stored is unknown.',
  refused: ' The write was refused.',
};

/** A change that the state machine forbids, or a state that it cannot reach. A refused write is a guard that held. */
export const illegalTransition = ruleOfViolations('illegal-transition', {
  severity: ({ basis }) => (basis === 'refused' ? 'note' : 'error'),
  message: ({ message, basis }) => (message.includes('refused') ? message : message + FATE[basis]),
});
