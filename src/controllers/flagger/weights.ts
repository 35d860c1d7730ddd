// Holds each change of weight, and each iteration, against the model.
import { checkDecision, excused } from '../../core/decisions.js';
import type { CheckedDecision, Decision } from '../../core/frame.js';
import { type Side, isAtRest } from './canary.js';
import { type Course, type Moment, settingsIn } from './course.js';
import { type CanarySettings, nextWeight } from './model/spec.js';
import { type CanaryState, type Tick, type TickInput, tick } from './model/tick.js';

/** What the record shows that a tick may have met, beside checks that pass. */
export interface Circumstances {
  newRevision: boolean;
  unready: readonly Side[];
  rollbackHook: boolean;
  /** The settings and the state are known, so that a mismatch is a divergence. */
  certain: boolean;
}

const READY: TickInput = {
  readiness: { canary: 'ready', primary: 'ready' },
  answers: { checks: true, gates: true, rollback: false },
};

function ticksFrom(course: Course, { newRevision, unready, rollbackHook }: Circumstances): Tick[] {
  const { phase, weight, iterations, update } = course;
  if (phase === null || weight === null) return [];
  const settings = settingsIn(course);
  const state: CanaryState = {
    phase,
    weight,
    iterations: iterations ?? 0,
    // Without the spec, only Flagger's own word shows that the threshold was reached.
    failedChecks: course.spec ? (update?.failedChecks ?? 0) : Number(update?.rollback?.cause === 'threshold'),
    applied: settings.template,
    promoted: 'earlier',
    primary: 'earlier',
    replicas: { canary: 1, primary: 1 },
  };
  const revised = { ...state, applied: 'earlier' };
  return [
    ...(newRevision ? [tick(settings, revised, READY)] : []),
    tick(settings, state, READY),
    ...(rollbackHook ? [tick(settings, state, { ...READY, answers: { ...READY.answers, rollback: true } })] : []),
    ...unready.flatMap((side) =>
      [true, false].map((keepsCanary) =>
        tick({ ...settings, keepsCanary }, isAtRest(phase) ? revised : state, {
          ...READY,
          readiness: { ...READY.readiness, [side]: 'overdue' },
        }),
      ),
    ),
  ];
}

function checked(course: Course, { ref }: Moment, seen: Decision, circumstances: Circumstances): CheckedDecision {
  const { decision } = checkDecision({
    seen,
    ref,
    reads: ticksFrom(course, circumstances),
    certain: circumstances.certain,
    predict: ({ writes }) =>
      writes.flatMap(({ target, from, to }) => (target === seen.target ? { kind: seen.kind, target, from, to } : [])),
  });
  return { ...decision, stale: false };
}

/** Further steps of the model lead there, so the records between are missing. */
function isLaterStep(settings: CanarySettings, from: number, to: number): boolean {
  let weight = from;
  while (weight < to && nextWeight(settings, weight) > weight) weight = nextWeight(settings, weight);
  return to > from && weight === to;
}

/** Null if the weight stays. It does not change the course. */
export function weightDecision(
  course: Course,
  moment: Moment,
  to: number,
  circumstances: Circumstances,
): CheckedDecision | null {
  const from = course.weight;
  if (to === (from ?? 0)) return null;
  const decision = checked(course, moment, { kind: 'traffic', target: 'weight', from, to }, circumstances);
  return isLaterStep(settingsIn(course), from ?? 0, to) ? excused(decision) : decision;
}

export function countIteration(course: Course, moment: Moment, to: number): void {
  const seen = { kind: 'step', target: 'step', from: course.iterations, to } as const;
  // Flagger takes an iteration back while it waits for a promotion.
  if (to > (course.iterations ?? 0))
    moment.decisions.push(
      checked(course, moment, seen, { newRevision: false, unready: [], rollbackHook: false, certain: false }),
    );
  course.iterations = to;
}
