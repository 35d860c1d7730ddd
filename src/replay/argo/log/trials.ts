// Turns each sync into trials: the model must make the decisions that the sync made, and hold still where it did.
import type { Judged } from '../../../domain/frame.js';
import type { SourceRef } from '../../../domain/record.js';
import type { RolloutSpec } from '../../../domain/rollout.js';
import type { Plan } from '../../../models/argo/plan.js';
import { reasonFor } from '../../../models/argo/reasons.js';
import { resizes } from '../../../models/argo/resizes.js';
import { type RolloutState, stableHash } from '../../../models/argo/state.js';
import type { Traits } from '../../../models/argo/traits.js';
import { recordedWeight } from '../../../models/argo/weights.js';
import type { Fit, Lookup, Trial } from '../../fit.js';
import { type Made, includes } from '../compare.js';
import { decisionsIn } from './decisions.js';
import { type Question, questionOf } from './question.js';
import type { View } from './reconstruct.js';
import { conceivableStates, likelyStates } from './states.js';
import { lineOf } from './syncs.js';
import type { Unknowns } from './unknowns.js';

/** A decision in the log, which a fit of all the trials judges. */
export type Case = (fitted: Fit) => Judged;

type Test = (plan: Plan, state: RolloutState, traits: Traits) => boolean;

function passes(test: Test, question: Question, states: Iterable<RolloutState>, valueOf: Lookup): boolean {
  const plan = question.plan(valueOf);
  const { traits } = valueOf(question.era);
  for (const state of states) if (test(plan, state, traits)) return true;
  return false;
}

const showsWhatItRead = ({ template, strategy, sizing, splits }: View): boolean =>
  template !== null && strategy !== null && sizing.known && (splits !== null || strategy === 'blue-green');

/** A sync that failed, or that the record cuts off, did not log the counters that it read. */
const mayHaveReadOtherwise = ({ sync, partial, strategy, read }: View): boolean =>
  partial ||
  sync.error !== null ||
  !sync.start ||
  !sync.end ||
  (strategy === 'routed-canary' && recordedWeight({ status: read }) === undefined);

const heldStill = ({ sync, sizing, whole }: View): boolean =>
  whole &&
  !sizing.writes.length &&
  sync.start !== null &&
  !lineOf(sync, 'template') &&
  !lineOf(sync, 'revision') &&
  !sync.signs.includes('steps-changed');

/** Idle syncs that read the same are one piece of evidence, however many there are. */
const readTheSame = (a: View | undefined, b: View): boolean =>
  a?.sizing.before === b.sizing.before &&
  a.splits?.likeliest === b.splits?.likeliest &&
  a.epoch === b.epoch &&
  a.read.currentStepIndex === b.read.currentStepIndex &&
  a.read.abort === b.read.abort &&
  a.read.stableRS === b.read.stableRS;

function holdsStill(view: View): Test {
  const stable = stableHash(view.read);
  const routed = recordedWeight(view);
  return (plan, state, traits) =>
    !resizes(plan, state, traits, routed).some(({ hash }) => hash === view.template || hash === stable);
}

const undetermined =
  ([{ seen }, ref]: [Made, SourceRef]): Case =>
  () => ({ seen, ref, expected: [], result: 'undetermined' });

export function trialsOf(
  views: readonly View[],
  unknowns: Unknowns,
  spec: RolloutSpec | null,
): { cases: Case[][]; trials: Trial[] } {
  const trials: Trial[] = [];
  let lastIdle: View | undefined;
  const cases = views.map((view, i): Case[] => {
    const decisions = decisionsIn(view);
    if (!showsWhatItRead(view)) return decisions.map(undetermined);
    const idle = heldStill(view) && !readTheSame(lastIdle, view);
    if (!idle && !decisions.length) return [];

    const states = likelyStates(view, views[i - 1]);
    const [state] = states;
    const question = questionOf(view, state, unknowns, spec);
    function trialOf(test: Test): Trial {
      const trial: Trial = { needs: question.needs, holds: (valueOf) => passes(test, question, states, valueOf) };
      trials.push(trial);
      return trial;
    }
    if (idle) trialOf(holdsStill((lastIdle = view)));

    return decisions.map(([{ seen, decide }, ref]): Case => {
      const makes: Test = (plan, read, traits) => includes(decide(plan, read, traits), seen);
      const trial = trialOf(makes);
      return (fitted) => {
        const plan = question.plan(fitted.best);
        const { traits } = fitted.best(question.era);
        const result = fitted.resultOf(trial);
        const excused =
          result === 'diverged' &&
          (mayHaveReadOtherwise(view) || passes(makes, question, conceivableStates(view), fitted.best));
        return {
          seen,
          ref,
          expected: decide(plan, state, traits),
          result: excused ? 'undetermined' : result,
          why: () => reasonFor(seen, plan, state, traits),
        };
      };
    });
  });
  return { cases, trials };
}
