// Turns each sync into trials: the model must make the decisions that the sync made, and hold still where it did.
import { lookUp } from '../../../domain/collections.js';
import type { Decision } from '../../../domain/frame.js';
import type { SourceRef } from '../../../domain/record.js';
import type { RolloutSpec, Step } from '../../../domain/rollout.js';
import { END_OF_TIME, SECOND } from '../../../domain/time.js';
import { type Plan, defaultUnavailable } from '../../../models/argo/plan.js';
import { reasonFor } from '../../../models/argo/reasons.js';
import { resizes } from '../../../models/argo/resizes.js';
import { type RolloutState, isPromoted, stableHash } from '../../../models/argo/state.js';
import { pauseEnd, stepCompletes } from '../../../models/argo/steps.js';
import { selectable, trafficWeight } from '../../../models/argo/traffic.js';
import type { Traits } from '../../../models/argo/traits.js';
import { recordedWeight } from '../../../models/argo/weights.js';
import { resolveBudgets } from '../../../models/budgets.js';
import type { Lookup, Trial, Unknown } from '../../fit.js';
import { includes, resizeDecision, selectorDecision, stepDecision, weightDecision } from '../compare.js';
import type { View } from './reconstruct.js';
import type { Split } from './splits.js';
import { lineOf, linesOf } from './syncs.js';
import type { Unknowns } from './unknowns.js';

/** A decision in the log. It has no trial if the log does not show what the sync read. */
export interface Case {
  seen: Decision;
  ref: SourceRef;
  trial: Trial | null;
  expected(valueOf: Lookup): Decision[];
  why(valueOf: Lookup): string;
  /** Whether some other split of the available pods would explain it. */
  conceivable(valueOf: Lookup): boolean;
}

type Decide = (plan: Plan, state: RolloutState, traits: Traits) => Decision[];

export function stateOf(view: View, split: Split | undefined = view.splits?.likeliest): RolloutState {
  const { sync, read, status, sizing, steps, template } = view;
  const finished = sync.signs.includes('no-steps-remain') || (read.currentStepIndex === undefined && isPromoted(read));
  const index = finished
    ? (steps.count ?? Math.max(read.currentStepIndex ?? 0, steps.steps.length))
    : read.currentStepIndex;
  // The canary's Service and weight may be switched before the sizes are set.
  const blueGreen = read.blueGreen && { ...read.blueGreen, previewSelector: status.blueGreen?.previewSelector };
  return {
    template: template ?? '',
    status: { ...read, currentStepIndex: index, blueGreen },
    replicaSets: sizing.before.map((set) => ({ ...set, available: lookUp(split, set.hash) ?? 0 })),
    selected: linesOf(sync, 'referenced').map(({ fact }) => fact.hash),
    scalingEvent: sync.signs.includes('scaling-event'),
    now: sync.at,
  };
}

/** What the sync most likely read, and then what a cache that was a moment behind would have shown it. */
function statesOf(view: View, previous: View | undefined): RolloutState[] {
  const state = stateOf(view);
  const states = [state, ...(view.splits?.rivals ?? []).map((split) => stateOf(view, split))];
  // Times in the log are whole seconds, and before 1.0 a deadline's time is not logged at all.
  const waiting = state.replicaSets.filter(({ scaleDownAt }) => scaleDownAt !== null);
  if (state.now !== null) states.push({ ...state, now: state.now + SECOND });
  if (waiting.length && !linesOf(view.sync, 'deadline').length) states.push({ ...state, now: END_OF_TIME });
  if (!previous?.sync.start) return states;
  if (previous.sizing.writes.length)
    states.push({ ...state, replicaSets: stateOf({ ...view, sizing: previous.sizing }).replicaSets });
  if (
    previous.read !== view.read &&
    previous.sync.start.fact.resourceVersion === view.sync.start?.fact.resourceVersion
  ) {
    states.push({ ...state, status: stateOf(previous).status });
  }
  return states;
}

const UNKNOWN_STEP: Step = { setWeight: 0 };

export interface Question {
  needs: Unknown[];
  plan(valueOf: Lookup): Plan;
  traits(valueOf: Lookup): Traits;
}

/** The plan that a sync worked to, as a function of the unknowns that matter to it. */
export function questionOf(view: View, state: RolloutState, unknowns: Unknowns, spec: RolloutSpec | null): Question {
  const { sync, steps: list } = view;
  const strategy = view.strategy ?? 'canary';
  const [era, replicas, { surge, unavailable }] = [unknowns.era(view), unknowns.replicas(view), unknowns.budgets(view)];
  const index = state.status.currentStepIndex ?? 0;
  const count = sync.signs.includes('no-steps-remain') ? index : (list.count ?? Math.max(index + 1, list.steps.length));
  const known = Array.from({ length: Math.min(count, 200) }, (_, i) => list.steps[i] ?? UNKNOWN_STEP);
  const weighed =
    strategy !== 'blue-green' && !isPromoted(state.status) && !state.status.promoteFull && !state.status.abort;
  // A routed canary holds the previous weight until the step's pods are there.
  const latest = (at: number): number => known.findLastIndex((step, i) => i <= at && step.setWeight !== undefined);
  const indexes = weighed
    ? [
        ...new Set([
          index < count ? latest(index) : -1,
          strategy === 'canary' || !lineOf(sync, 'weight') ? -1 : latest(index - 1),
        ]),
      ]
    : [];
  const weights = indexes.filter((i) => known[i] === UNKNOWN_STEP).map((i) => [i, unknowns.weight(view, i)] as const);

  const hasOld = state.replicaSets.some(
    ({ hash, size }) => size > 0 && hash !== state.template && hash !== stableHash(state.status),
  );
  const particular = {
    canary: [surge, unavailable],
    'routed-canary': [unknowns.dynamic, unknowns.minPods, ...(hasOld ? [unavailable] : [])],
    'blue-green': [unknowns.previewReplicas],
  };
  const canary = spec?.strategy?.canary;
  return {
    needs: [era, replicas, ...particular[strategy], ...weights.map(([, weight]) => weight)],
    traits: (valueOf) => valueOf(era).traits,
    plan(valueOf) {
      const budgets = resolveBudgets(
        valueOf(replicas),
        strategy === 'canary' ? valueOf(surge) : 1,
        valueOf(unavailable) ?? defaultUnavailable(valueOf(era).traits),
      );
      return {
        strategy,
        replicas: valueOf(replicas),
        maxSurge: budgets.maxSurge,
        maxUnavailable: budgets.maxUnavailable,
        paused: sync.signs.includes('user-paused'),
        steps: weights.reduce((steps, [i, weight]) => steps.with(i, { setWeight: valueOf(weight) }), known),
        fullWeight: canary?.trafficRouting?.maxTrafficWeight ?? fullWeightIn(view),
        dynamicStableScale: strategy === 'routed-canary' && valueOf(unknowns.dynamic),
        minPods: strategy === 'routed-canary' ? valueOf(unknowns.minPods) : 0,
        previewReplicas: strategy === 'blue-green' ? valueOf(unknowns.previewReplicas) : null,
        abortDelay: sync.signs.includes('abort-delay'),
        abortKeeps: canary?.abortScaleDownDelaySeconds === 0,
        progressThreshold: canary?.replicaProgressThreshold !== undefined,
      };
    },
  };
}

function fullWeightIn({ status }: View): number {
  const { canary, stable, additional } = status.canary?.weights ?? {};
  const total = (canary?.weight ?? NaN) + (stable?.weight ?? NaN);
  return total > 100 && !additional?.length ? total : 100;
}

/** The router's own line if there is one, since the status follows it. */
const weightLine = ({ sync }: View): ReturnType<typeof lineOf<'weight'>> =>
  linesOf(sync, 'weight').find(({ fact }) => fact.router) ?? lineOf(sync, 'weight');

function decisionsIn(view: View): { seen: Decision; ref: SourceRef; decide: Decide }[] {
  const { sync, read, status, sizing } = view;
  const decideSizes: Decide = (plan, state, traits) =>
    resizes(plan, state, traits, recordedWeight({ status })).map(resizeDecision);
  const decisions = sizing.writes.map((write) => ({
    seen: resizeDecision(write),
    ref: write.ref,
    decide: decideSizes,
  }));

  const done = lineOf(sync, 'step-done');
  if (done && !sync.error && done.fact.index !== read.currentStepIndex) {
    const passed = linesOf(sync, 'run').every(({ fact }) => fact.role !== 'step' || fact.phase === 'Successful');
    const waited = sync.signs.includes('pause-waited') || sync.signs.includes('unpaused');
    const decide: Decide = (plan, state, traits) => {
      const step = plan.steps[done.fact.index - 1];
      const untimed = step === UNKNOWN_STEP || (step?.pause !== undefined && pauseEnd(step, state.status) === null);
      return (untimed && waited) || stepCompletes(plan, state, passed, traits)
        ? [stepDecision((state.status.currentStepIndex ?? 0) + 1)]
        : [];
    };
    decisions.push({ seen: stepDecision(done.fact.index), ref: done, decide });
  }
  const weight = weightLine(view);
  const from = recordedWeight({ status: read }) ?? null;
  if (weight && (weight.fact.router || weight.fact.to !== (from ?? 0))) {
    decisions.push({
      seen: weightDecision(from, weight.fact.to),
      ref: weight,
      decide: (plan, state, traits) => [weightDecision(from, trafficWeight(plan, state, traits))],
    });
  }
  for (const line of linesOf(sync, 'selector')) {
    const { service, from, to } = line.fact;
    decisions.push({
      seen: selectorDecision(service, from, to),
      ref: line,
      decide: (_, state) => selectable(state).map((hash) => selectorDecision(service, from, hash)),
    });
  }
  return decisions;
}

/** Where there are more, they are sampled evenly. */
const MOST_SPLITS = 500;

/** Every way of sharing the available pods between the new ReplicaSet and one other. */
function* otherSplits(view: View): Generator<Split> {
  const split = view.splits?.likeliest ?? {};
  const template = view.template ?? '';
  for (const other of Object.keys(split).filter((hash) => hash !== template)) {
    const both = (lookUp(split, template) ?? 0) + (lookUp(split, other) ?? 0);
    const others = (view.status.replicas ?? Infinity) - (view.status.updatedReplicas ?? 0);
    const [least, most] = view.whole
      ? [Math.max(0, both - others), Math.min(both, view.status.updatedReplicas ?? both)]
      : [0, both];
    const stride = Math.max(1, Math.ceil((most - least) / MOST_SPLITS));
    for (let pods = least; pods <= most; pods += stride) yield { ...split, [template]: pods, [other]: both - pods };
  }
}

export function trialsOf(
  views: readonly View[],
  unknowns: Unknowns,
  spec: RolloutSpec | null,
): { cases: Case[][]; trials: Trial[] } {
  const trials: Trial[] = [];
  let lastIdle: View | undefined;
  const cases = views.map((view, i): Case[] => {
    const { sync, strategy, sizing, splits, template } = view;
    const decisions = decisionsIn(view);
    const judgeable =
      template !== null && strategy !== null && sizing.known && (splits !== null || strategy === 'blue-green');
    const idle =
      judgeable &&
      !sizing.writes.length &&
      view.whole &&
      sync.start !== null &&
      !lineOf(sync, 'template') &&
      !lineOf(sync, 'revision') &&
      !sync.signs.includes('steps-changed');
    const repeated = lastIdle && sameQuestion(lastIdle, view);
    if (!decisions.length && (!idle || repeated)) return [];

    const states = statesOf(view, views[i - 1]);
    const question = questionOf(view, states[0] as RolloutState, unknowns, spec);
    const { needs } = question;
    const under = (
      valueOf: Lookup,
      test: (plan: Plan, state: RolloutState, traits: Traits) => boolean,
      candidates = states,
    ): boolean => {
      const [plan, traits] = [question.plan(valueOf), question.traits(valueOf)];
      return candidates.some((state) => test(plan, state, traits));
    };
    if (idle && !repeated) {
      lastIdle = view;
      const own = [template, stableHash(view.read)];
      const routed = recordedWeight(view);
      trials.push({
        needs,
        holds: (valueOf) =>
          under(
            valueOf,
            (plan, state, traits) => !resizes(plan, state, traits, routed).some(({ hash }) => own.includes(hash)),
          ),
      });
    }
    return decisions.map(({ seen, ref, decide }) => {
      const makes = (plan: Plan, state: RolloutState, traits: Traits): boolean =>
        includes(decide(plan, state, traits), seen);
      const trial: Trial | null = judgeable ? { needs, holds: (valueOf) => under(valueOf, makes) } : null;
      if (trial) trials.push(trial);
      return {
        seen,
        ref,
        trial,
        expected: (valueOf) =>
          judgeable ? decide(question.plan(valueOf), states[0] as RolloutState, question.traits(valueOf)) : [],
        why: (valueOf) => reasonFor(seen, question.plan(valueOf), states[0] as RolloutState, question.traits(valueOf)),
        // A sync that failed, or that the record cuts off, did not log the counters that it read.
        conceivable: (valueOf) =>
          view.partial ||
          (strategy === 'routed-canary' && recordedWeight({ status: view.read }) === undefined) ||
          sync.error !== null ||
          sync.end === null ||
          sync.start === null ||
          under(
            valueOf,
            makes,
            [...otherSplits(view)].map((split) => stateOf(view, split)),
          ),
      };
    });
  });
  return { cases, trials };
}

/** Idle syncs that read the same are one piece of evidence, however many there are. */
const sameQuestion = (a: View, b: View): boolean =>
  a.sizing.before === b.sizing.before &&
  a.splits?.likeliest === b.splits?.likeliest &&
  a.epoch === b.epoch &&
  a.read.currentStepIndex === b.read.currentStepIndex &&
  a.read.abort === b.read.abort &&
  a.read.stableRS === b.read.stableRS;
