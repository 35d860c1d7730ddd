// Turns each sync into constraints: the model must make the decisions that the sync made, and hold still where it did.
import type { CheckedDecision } from '../../../core/frame.js';
import type { SourceRef } from '../../../core/record.js';
import type { RolloutSpec } from '../rollout.js';
import type { ResolvedSpec } from '../model/spec.js';
import { reasonFor } from '../model/reasons.js';
import { resizes } from '../model/resizes.js';
import { type RolloutState, stableHash } from '../model/state.js';
import type { Behaviours } from '../model/releases.js';
import { recordedWeight } from '../model/weights.js';
import type { Fit, Assignment, Constraint } from '../../../solver/max-csp.js';
import { type ObservedDecision, includes } from '../compare.js';
import { decisionsIn } from './decisions.js';
import { type SpecTemplate, specTemplateOf } from './spec-template.js';
import type { SyncState } from './estimate.js';
import { conceivableStates, likelyStates } from './states.js';
import { lineOf } from './syncs.js';
import type { Variables } from './variables.js';

/** A decision in the log, which a fit of all the constraints judges. */
export type PendingDecision = (fitted: Fit) => CheckedDecision;

type Test = (resolved: ResolvedSpec, state: RolloutState, behaviours: Behaviours) => boolean;

function passes(test: Test, specTemplate: SpecTemplate, states: Iterable<RolloutState>, valueOf: Assignment): boolean {
  const resolved = specTemplate.resolved(valueOf);
  const { behaviours } = valueOf(specTemplate.release);
  for (const state of states) if (test(resolved, state, behaviours)) return true;
  return false;
}

const showsWhatItRead = ({ template, strategy, sizing, allocations }: SyncState): boolean =>
  template !== null && strategy !== null && sizing.known && (allocations !== null || strategy === 'blue-green');

/** A sync that failed, or that the record cuts off, did not log the counters that it read. */
const mayHaveReadOtherwise = ({ sync, partial, strategy, read }: SyncState): boolean =>
  partial ||
  sync.error !== null ||
  !sync.start ||
  !sync.end ||
  (strategy === 'routed-canary' && recordedWeight({ status: read }) === undefined);

const heldStill = ({ sync, sizing, whole }: SyncState): boolean =>
  whole &&
  !sizing.writes.length &&
  sync.start !== null &&
  !lineOf(sync, 'template') &&
  !lineOf(sync, 'revision') &&
  !sync.markers.includes('steps-changed');

/** Idle syncs that read the same are one piece of evidence, however many there are. */
const readTheSame = (a: SyncState | undefined, b: SyncState): boolean =>
  a?.sizing.before === b.sizing.before &&
  a.allocations?.likeliest === b.allocations?.likeliest &&
  a.interval === b.interval &&
  a.read.currentStepIndex === b.read.currentStepIndex &&
  a.read.abort === b.read.abort &&
  a.read.stableRS === b.read.stableRS;

function holdsStill(view: SyncState): Test {
  const stable = stableHash(view.read);
  const routed = recordedWeight(view);
  return (resolved, state, behaviours) =>
    !resizes(resolved, state, behaviours, routed).some(({ hash }) => hash === view.template || hash === stable);
}

const undetermined =
  ([{ seen }, ref]: [ObservedDecision, SourceRef]): PendingDecision =>
  () => ({ seen, ref, expected: [], result: 'undetermined' });

export function buildConstraints(
  views: readonly SyncState[],
  variables: Variables,
  spec: RolloutSpec | null,
): { cases: PendingDecision[][]; constraints: Constraint[] } {
  const constraints: Constraint[] = [];
  let lastIdle: SyncState | undefined;
  const cases = views.map((view, i): PendingDecision[] => {
    const decisions = decisionsIn(view);
    if (!showsWhatItRead(view)) return decisions.map(undetermined);
    const idle = heldStill(view) && !readTheSame(lastIdle, view);
    if (!idle && !decisions.length) return [];

    const states = likelyStates(view, views[i - 1]);
    const [state] = states;
    const specTemplate = specTemplateOf(view, state, variables, spec);
    function constraintOf(test: Test): Constraint {
      const constraint: Constraint = {
        needs: specTemplate.needs,
        holds: (valueOf) => passes(test, specTemplate, states, valueOf),
      };
      constraints.push(constraint);
      return constraint;
    }
    if (idle) constraintOf(holdsStill((lastIdle = view)));

    return decisions.map(([{ seen, decide }, ref]): PendingDecision => {
      const makes: Test = (resolved, read, behaviours) => includes(decide(resolved, read, behaviours), seen);
      const constraint = constraintOf(makes);
      return (fitted) => {
        const resolved = specTemplate.resolved(fitted.best);
        const { behaviours } = fitted.best(specTemplate.release);
        const result = fitted.resultOf(constraint);
        const excused =
          result === 'diverged' &&
          (mayHaveReadOtherwise(view) || passes(makes, specTemplate, conceivableStates(view), fitted.best));
        return {
          seen,
          ref,
          expected: decide(resolved, state, behaviours),
          result: excused ? 'undetermined' : result,
          why: () => reasonFor(seen, resolved, state, behaviours),
        };
      };
    });
  });
  return { cases, constraints };
}
