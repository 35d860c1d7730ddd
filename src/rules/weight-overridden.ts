import { describeDecision } from '../core/describe.js';
import type { Action, SourceNote } from '../core/events.js';
import { type Instant, formatDuration, secondsBetween } from '../core/time.js';
import { type Origin, type RawFinding, type Rule, cite, originOf } from './rule.js';

export const KEEP_OFF_WEIGHTS =
  'Keep that tool off the weights. For Argo CD, list them under ignoreDifferences and set the sync option RespectIgnoreDifferences=true.';

interface Override {
  began: Origin;
  action: Action;
}

/** Something other than the controller changes a weight that the controller manages. */
export const weightOverridden: Rule<{ open: Override | null }> = {
  id: 'weight-overridden',
  restsOn: ['status'],
  init: () => ({ open: null }),

  frame(state, frame, { report }) {
    const { at, decisions, events } = frame;
    const restored = state.open && decisions.find(({ seen }) => seen.kind === 'traffic' && seen.target === 'weight');
    if (state.open && restored) {
      report(
        findingOf(state.open, at, {
          ref: restored.ref,
          at,
          text: `the controller sets ${describeDecision(restored.seen)}`,
        }),
      );
      state.open = null;
    }
    const action = events.find((event) => event.type === 'action' && event.action === 'reroute');
    if (action?.type === 'action') state.open ??= { began: originOf(frame), action };
  },

  tick({ open }, now, { report }) {
    if (open) report(findingOf(open, now, null));
  },
};

function findingOf({ began, action }: Override, end: Instant | null, restored: SourceNote | null): RawFinding {
  const { from, to } = action.changes?.[0] ?? {};
  const seconds = secondsBetween(began.at, end);
  const length = formatDuration(seconds);
  const lasted = restored
    ? `the controller set it again ${length} later`
    : `it is still so ${length} later, when the record ends`;
  return {
    began,
    severity: 'warning',
    cause: 'external',
    message: `${action.actor ?? 'Something other than the controller'} changed the canary’s weight ${from} → ${to}, and ${lasted}.`,
    why: 'The controller notices only at its next sync, and until then its status shows the weight that it had set.',
    advice: KEEP_OFF_WEIGHTS,
    from: began.at,
    to: restored && end,
    ongoing: !restored,
    facts: { actor: action.actor, from: Number(from), to: Number(to), seconds },
    evidence: [cite('cause', action), ...(restored ? [cite('symptom', restored)] : [])],
  };
}
