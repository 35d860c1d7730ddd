import type { RefusedOperation } from './facts.js';
import type { Flaw } from './invariants.js';
import {
  ACTUAL,
  DEPLOYMENT,
  DESIRED,
  type TransitionTable,
  acceptsReport,
  canStep,
  isState,
} from './model/transitions.js';

const TRANSITION = /invalid state transition: (deployment|task|task desired) "(\w+)" -> "(\w+)"/;
const REPORT = /desired="(\w+)" actual="(\w+)" cannot accept agent status "(\w+)"/;
const TABLES: Record<string, TransitionTable<string>> = {
  deployment: DEPLOYMENT,
  task: ACTUAL,
  'task desired': DESIRED,
};

/** The move that an error names, and whether the model allows it. Null if it names none that the model knows. */
function moveIn(error: string): { text: string; allowed: boolean } | null {
  const [, kind = '', from = '', to = ''] = TRANSITION.exec(error) ?? [];
  const table = TABLES[kind];
  if (table && isState(table, from) && isState(table, to)) {
    return { text: `${kind} status from ${from} to ${to}`, allowed: canStep(table, from, to) };
  }
  const [, desired = '', actual = '', report = ''] = REPORT.exec(error) ?? [];
  if (isState(DESIRED, desired) && isState(ACTUAL, actual) && isState(ACTUAL, report)) {
    return {
      text: `a report of ${report} for a task that is ${actual}`,
      allowed: acceptsReport(desired, actual, report),
    };
  }
  return null;
}

function describe({ attempt, error }: RefusedOperation): string {
  const move = moveIn(error);
  if (!move) return `A guard held: ${attempt} was refused (${error}).`;
  return move.allowed
    ? `The control plane refused ${attempt} (${move.text}), although the state machine allows it.`
    : `A guard held: ${attempt} was refused (${move.text}), as the state machine requires.`;
}

export const checkRefusal = (refusal: RefusedOperation): Flaw => ({
  rule: 'illegal-transition',
  key: `refused/${refusal.attempt}`,
  message: describe(refusal),
  shows: `${refusal.attempt} is refused`,
  cause: 'external',
  basis: 'refused',
  statesBasis: true,
});
