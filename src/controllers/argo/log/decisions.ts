// The decisions that a sync's lines report, each with the part of the model that should make it.
import type { SourceRef } from '../../../core/record.js';
import { resizes } from '../model/resizes.js';
import { pauseEnd, stepCompletes } from '../model/steps.js';
import { recordedWeight } from '../model/weights.js';
import { type ObservedDecision, resizeDecision, observedSelector, stepDecision, observedWeight } from '../compare.js';
import { UNKNOWN_STEP } from './spec-template.js';
import type { SyncState } from './estimate.js';
import { type SyncLine, lineOf, linesOf } from './syncs.js';

function stepMade({ sync }: SyncState, { fact: { index } }: SyncLine<'step-done'>): ObservedDecision {
  const passed = linesOf(sync, 'run').every(({ fact }) => fact.role !== 'step' || fact.phase === 'Successful');
  const waited = sync.markers.includes('pause-waited') || sync.markers.includes('unpaused');
  return {
    seen: stepDecision(index),
    decide(resolved, state, behaviours) {
      const step = resolved.steps[index - 1];
      const untimed =
        step === UNKNOWN_STEP ||
        state.now === null ||
        (step?.pause !== undefined && pauseEnd(step, state.status) === null);
      const done = (untimed && waited) || stepCompletes(resolved, state, passed, behaviours);
      return done ? [stepDecision((state.status.currentStepIndex ?? 0) + 1)] : [];
    },
  };
}

export function decisionsIn(view: SyncState): [ObservedDecision, SourceRef][] {
  const { sync, read, sizing } = view;
  const decisions = sizing.writes.map((write): [ObservedDecision, SourceRef] => [
    {
      seen: resizeDecision(write),
      decide: (resolved, state, behaviours) =>
        resizes(resolved, state, behaviours, recordedWeight(view)).map(resizeDecision),
    },
    write.ref,
  ]);
  const done = lineOf(sync, 'step-done');
  if (done && !sync.error && done.fact.index !== read.currentStepIndex) decisions.push([stepMade(view, done), done]);

  // The router's own line is preferred, since the status only follows it.
  const weight = linesOf(sync, 'weight').find(({ fact }) => fact.router) ?? lineOf(sync, 'weight');
  const from = weight && recordedWeight({ status: read });
  if (weight && (weight.fact.router || weight.fact.to !== (from ?? 0)))
    decisions.push([observedWeight(from ?? null, weight.fact.to), weight]);
  for (const line of linesOf(sync, 'selector'))
    decisions.push([observedSelector(line.fact.service, line.fact.from, line.fact.to), line]);
  return decisions;
}
