// The decisions that a sync's lines report, each with the part of the model that should make it.
import type { SourceRef } from '../../../domain/record.js';
import { resizes } from '../../../models/argo/resizes.js';
import { pauseEnd, stepCompletes } from '../../../models/argo/steps.js';
import { recordedWeight } from '../../../models/argo/weights.js';
import { type Made, resizeDecision, selectorMade, stepDecision, weightMade } from '../compare.js';
import { UNKNOWN_STEP } from './question.js';
import type { View } from './reconstruct.js';
import { type Line, lineOf, linesOf } from './syncs.js';

function stepMade({ sync }: View, { fact: { index } }: Line<'step-done'>): Made {
  const passed = linesOf(sync, 'run').every(({ fact }) => fact.role !== 'step' || fact.phase === 'Successful');
  const waited = sync.signs.includes('pause-waited') || sync.signs.includes('unpaused');
  return {
    seen: stepDecision(index),
    decide(plan, state, traits) {
      const step = plan.steps[index - 1];
      const untimed =
        step === UNKNOWN_STEP ||
        state.now === null ||
        (step?.pause !== undefined && pauseEnd(step, state.status) === null);
      const done = (untimed && waited) || stepCompletes(plan, state, passed, traits);
      return done ? [stepDecision((state.status.currentStepIndex ?? 0) + 1)] : [];
    },
  };
}

export function decisionsIn(view: View): [Made, SourceRef][] {
  const { sync, read, sizing } = view;
  const decisions = sizing.writes.map((write): [Made, SourceRef] => [
    {
      seen: resizeDecision(write),
      decide: (plan, state, traits) => resizes(plan, state, traits, recordedWeight(view)).map(resizeDecision),
    },
    write.ref,
  ]);
  const done = lineOf(sync, 'step-done');
  if (done && !sync.error && done.fact.index !== read.currentStepIndex) decisions.push([stepMade(view, done), done]);

  // The router's own line is preferred, since the status only follows it.
  const weight = linesOf(sync, 'weight').find(({ fact }) => fact.router) ?? lineOf(sync, 'weight');
  const from = weight && recordedWeight({ status: read });
  if (weight && (weight.fact.router || weight.fact.to !== (from ?? 0)))
    decisions.push([weightMade(from ?? null, weight.fact.to), weight]);
  for (const line of linesOf(sync, 'selector'))
    decisions.push([selectorMade(line.fact.service, line.fact.from, line.fact.to), line]);
  return decisions;
}
