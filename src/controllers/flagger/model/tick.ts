// One tick of Flagger for one Canary. It takes the first step that applies, and ends.
import type { ModelWrite } from '../../../core/model.js';
import { type CanaryPhase, type Side, isAnalysing, isAtRest, isPromoting } from '../canary.js';
import type { GateKind } from '../facts.js';
import { type CanarySettings, nextWeight } from './spec.js';

export type Readiness = 'ready' | 'waiting' | 'overdue';

/** What the metrics and webhooks would say. Null is not known yet: the tick stops there, and tells what it asks. */
export interface Answers {
  checks: boolean | null;
  gates: boolean | null;
  rollback: boolean;
}

export interface CanaryState {
  phase: CanaryPhase;
  weight: number;
  iterations: number;
  failedChecks: number;
  /** The templates that `lastAppliedSpec` and `lastPromotedSpec` stand for. */
  applied: string;
  promoted: string;
  /** The template that the primary has. */
  primary: string;
  replicas: Record<Side, number>;
}

export interface TickInput {
  readiness: Record<Side, Readiness>;
  answers: Answers;
}

export interface Tick {
  writes: ModelWrite[];
  next: CanaryState;
  asks: GateKind | 'checks' | null;
  /** The side whose pods it waits for. */
  awaits: Side | null;
}

interface Context extends Tick, TickInput {
  settings: CanarySettings;
}

export const isNewRevision = ({ template }: CanarySettings, { applied, promoted }: CanaryState): boolean =>
  template !== applied && template !== promoted;

export function tick(settings: CanarySettings, state: CanaryState, { readiness, answers }: TickInput): Tick {
  const context: Context = { settings, readiness, answers, next: { ...state }, writes: [], asks: null, awaits: null };
  if (state.phase === 'Initializing') initialize(context);
  else if (!settings.suspend && (!isAtRest(state.phase) || isNewRevision(settings, state)))
    run(context, isNewRevision(settings, state));
  const { writes, next, asks, awaits } = context;
  return asks ? { writes: [], next: state, asks, awaits } : { writes, next, asks, awaits };
}

function enter({ next, writes }: Context, phase: CanaryPhase): void {
  if (phase !== next.phase) writes.push({ kind: 'status', target: 'phase', from: next.phase, to: phase });
  next.phase = phase;
}

function route({ settings, next, writes }: Context, weight: number): void {
  if (!settings.routed || weight === next.weight) return;
  writes.push({ kind: 'traffic', target: 'weight', from: next.weight, to: weight });
  next.weight = weight;
}

function scale({ next, writes }: Context, side: Side, replicas: number): void {
  if (replicas !== next.replicas[side])
    writes.push({ kind: 'status', target: side, from: next.replicas[side], to: replicas });
  next.replicas = { ...next.replicas, [side]: replicas };
}

function initialize(context: Context): void {
  const { settings, next, readiness, writes } = context;
  const exists = next.replicas.primary > 0;
  if (!exists) {
    next.primary = settings.template;
    scale(context, 'primary', next.replicas.canary);
  }
  if (!settings.skipAnalysis && (!exists || readiness.primary !== 'ready')) return;
  writes.push({ kind: 'traffic', target: 'apex', from: 'canary', to: 'primary' });
  scale(context, 'canary', 0);
  next.applied = settings.template;
  next.promoted = settings.template;
  enter(context, 'Initialized');
}

/** Whether the tick may go on past a gate. */
function passes(context: Context, gate: GateKind): boolean {
  const { settings, answers } = context;
  if (!settings.gates.includes(gate)) return true;
  if (answers.gates === null) context.asks = gate;
  return answers.gates === true;
}

function run(context: Context, isNew: boolean): void {
  const { settings, next, readiness, answers } = context;
  const { phase } = next;
  // Stored before anything else, so a tick that ends early loses the revision.
  if (phase === 'Failed') next.applied = settings.template;
  if (readiness.primary !== 'ready' && !settings.skipAnalysis) return awaitPods(context, 'primary');
  if (isAtRest(phase) || phase === 'Waiting') {
    if (!passes(context, 'rollout')) return enter(context, 'Waiting');
    scale(context, 'canary', next.replicas.canary || next.replicas.primary);
    return restart(context);
  }
  if (isNew && isAnalysing(phase)) {
    route(context, 0);
    return restart(context);
  }
  if (readiness.canary !== 'ready') return awaitPods(context, 'canary');
  if (settings.skipAnalysis) {
    route(context, 0);
    promote(context);
    return succeed(context);
  }
  if (answers.rollback && isAnalysing(phase)) return rollBack(context);
  if (phase === 'Promoting') {
    route(context, Math.max(0, next.weight - settings.stepWeightPromotion));
    return enter(context, next.weight ? 'Promoting' : 'Finalising');
  }
  if (phase === 'Finalising') return succeed(context);
  if (next.failedChecks >= settings.threshold) return rollBack(context);

  const isChecked = next.weight || next.iterations ? settings.checks.later : settings.checks.first;
  if (!isChecked || answers.checks) advance(context);
  else if (answers.checks === null) context.asks = 'checks';
  else next.failedChecks++;
}

function restart(context: Context): void {
  Object.assign(context.next, { applied: context.settings.template, iterations: 0, failedChecks: 0 });
  context.writes.push({ kind: 'analysis', target: context.settings.template, from: null, to: 'started' });
  enter(context, 'Progressing');
}

function awaitPods(context: Context, side: Side): void {
  if (context.readiness[side] === 'waiting') context.awaits = side;
  else if (side === 'primary' && isPromoting(context.next.phase) && context.settings.keepsCanary) {
    route(context, 100);
    enter(context, 'Failed');
  } else rollBack(context);
}

function advance(context: Context): void {
  const { settings, next, writes } = context;
  const { strategy, iterations } = settings;
  if (strategy === 'weighted' && next.weight < settings.maxWeight) {
    if (passes(context, 'traffic-increase')) route(context, nextWeight(settings, next.weight));
  } else if (strategy !== 'weighted' && next.iterations < iterations) {
    if (strategy === 'ab-testing') route(context, 100);
    writes.push({ kind: 'step', target: 'step', from: next.iterations, to: ++next.iterations });
  } else if (!passes(context, 'promotion')) enter(context, 'WaitingPromotion');
  else if (strategy === 'blue-green' && next.iterations === iterations) {
    route(context, 100);
    next.iterations++;
  } else {
    promote(context);
    enter(context, 'Promoting');
  }
}

function promote(context: Context): void {
  const { settings, next, writes } = context;
  writes.push({ kind: 'status', target: 'promotion', from: next.primary, to: settings.template });
  next.primary = settings.template;
  scale(context, 'primary', next.replicas.canary);
}

function succeed(context: Context): void {
  scale(context, 'canary', 0);
  Object.assign(context.next, { promoted: context.next.applied, iterations: 0, failedChecks: 0 });
  enter(context, 'Succeeded');
}

function rollBack(context: Context): void {
  context.writes.push({ kind: 'status', target: 'abort', from: null, to: 'true' });
  route(context, 0);
  scale(context, 'canary', 0);
  Object.assign(context.next, { applied: context.settings.template, iterations: 0, failedChecks: 0 });
  enter(context, 'Failed');
}
