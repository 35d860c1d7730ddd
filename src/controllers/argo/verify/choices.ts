// What a person can do to a Rollout with `kubectl argo rollouts`, and how its analyses can end.
import type { Command } from '../../../core/model.js';
import type { Choice } from '../../../core/search.js';
import { COMMANDS } from '../model/commands.js';
import type { ResolvedSpec } from '../model/spec.js';
import {
  BLUE_GREEN_PAUSE,
  PAUSE_STEP,
  type RolloutState,
  type RunRole,
  type Status,
  copyOf,
  isPromoted,
} from '../model/state.js';

const ENDINGS = { Successful: 'passes', Failed: 'fails', Inconclusive: 'is inconclusive' };

function analysisChoices({ steps }: ResolvedSpec, state: RolloutState): Choice<RolloutState>[] {
  const { stepIndex } = state.status;
  const choices: Choice<RolloutState>[] = [];
  for (const role in state.runs) {
    if (state.runs[role as RunRole] !== 'Running') continue;
    const name =
      role === 'step'
        ? `the ${Object.keys(steps[stepIndex] ?? {})[0]} of step ${stepIndex + 1}`
        : `the ${role} analysis`;
    for (const [phase, ending] of Object.entries(ENDINGS)) {
      const passes = phase === 'Successful';
      // It holds nothing up, so its success changes nothing.
      if (passes && role === 'background') continue;
      const next = copyOf(state, state.status, { ...state.runs, [role]: phase });
      choices.push({ actor: 'analysis', action: `${name} ${ending}`, next, gate: passes ? name : undefined });
    }
  }
  return choices;
}

/** The pause that only a person ends. */
function gateIn({ steps, promotionSeconds }: ResolvedSpec, { pauses: [pause], stepIndex }: Status): string | undefined {
  if (pause?.reason === BLUE_GREEN_PAUSE)
    return promotionSeconds === Infinity ? 'the pause before the switch' : undefined;
  if (pause?.reason !== PAUSE_STEP) return pause && 'an inconclusive analysis';
  return steps[stepIndex]?.pause?.duration === undefined ? `the pause at step ${stepIndex + 1}` : undefined;
}

export function choices(spec: ResolvedSpec, state: RolloutState): Choice<RolloutState>[] {
  const gate = state.status.abort ? undefined : gateIn(spec, state.status);
  const all = analysisChoices(spec, state);
  if (gate) all.push({ ...commanded(spec, state, 'promote', 'promote'), gate });
  return all;
}

const commanded = (spec: ResolvedSpec, state: RolloutState, name: Command, action: string): Choice<RolloutState> => ({
  actor: 'user',
  action,
  next: copyOf(state, COMMANDS[name](spec, state.status)),
});

export function commands(spec: ResolvedSpec, state: RolloutState): Choice<RolloutState>[] {
  const { status } = state;
  const { abort, pauses, stepIndex, promoteFull } = status;
  const toggle = abort ? 'retry' : 'abort';
  const all = [commanded(spec, state, toggle, toggle)];
  if (isPromoted(status)) return all;
  if (!abort && pauses.length && !gateIn(spec, status)) all.push(commanded(spec, state, 'promote', 'promote'));
  if (!abort && !pauses.length && stepIndex < spec.steps.length)
    all.push({ ...commanded(spec, state, 'promote', `promote, which skips step ${stepIndex + 1}`), forced: true });
  if (!promoteFull) all.push(commanded(spec, state, 'promote-full', 'promote in full'));
  return all;
}
