// What Flagger says of a Canary. It words its log and its Events alike.
import { type Observation, ofType } from '../../core/observation.js';
import type { Side } from './canary.js';

/** The subject of what is about Flagger's own process. */
export const FLAGGER = 'Flagger//';

/** The type of the webhook, less `confirm-`. */
export type GateKind = 'rollout' | 'traffic-increase' | 'promotion';

export type CheckFailure = { name: string | null } & (
  | { kind: 'value'; value: string; bound: string }
  | { kind: 'no-values' }
  | { kind: 'error' | 'webhook'; answer: string }
);

export interface NotReady {
  side: Side;
  /** In Flagger's words. */
  why: string;
  /** Stated only once every pod is of the latest template. */
  pods: { available: number; size: number } | null;
}

export type Meaning =
  | { what: 'initializing' | 'initialized' | 'detected' | 'restarted' | 'analysing' | 'copying' }
  | { what: 'succeeded' | 'skipped' | 'failed' | 'suspended' | 'remark' | 'error' }
  /** `advanced`: a step. `switched`: blue/green sends all to the canary. `returned`: traffic goes back after a promotion. */
  | { what: 'advanced' | 'switched' | 'returned'; weight: number }
  | { what: 'iterated'; iteration: number; of: number }
  | { what: 'not-ready' | 'overdue' | 'promotion-failed'; notReady: NotReady }
  | { what: 'check-failed'; failure: CheckFailure }
  | { what: 'refused' | 'approved'; gate: GateKind; hook: string }
  | { what: 'threshold'; failedChecks: number }
  | { what: 'rollback-hook'; hook: string | null };

export interface MessageFact {
  type: 'flagger';
  text: string;
  means: Meaning;
  /** The target's name, if the message gives it. */
  target: string | null;
  /** It comes from an Event, so others like it may be missing. */
  lossy?: true;
}

declare module '../../core/observation.js' {
  interface FactFamilies {
    flagger: MessageFact;
  }
}

export type Message = Observation<MessageFact>;
export const isMessage = ofType('flagger');
