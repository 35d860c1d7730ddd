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
      const next = { ...state, runs: { ...state.runs, [role]: phase } };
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
  const { status } = state;
  const all = analysisChoices(spec, state);
  function command(name: Command, action: string, gate?: string): void {
    const next = { ...state, status: COMMANDS[name](spec, status) };
    const forced = name === 'promote' && !status.pauses.length;
    all.push({
      actor: 'user',
      action: forced ? `${action}, which skips step ${status.stepIndex + 1}` : action,
      next,
      gate,
      outside: gate === undefined || undefined,
      forced,
    });
  }
  if (status.abort) command('retry', 'retry');
  else command('abort', 'abort');
  if (isPromoted(status)) return all;
  if (!status.abort && (status.pauses.length || status.stepIndex < spec.steps.length))
    command('promote', 'promote', gateIn(spec, status));
  if (!status.promoteFull) command('promote-full', 'promote in full');
  return all;
}
