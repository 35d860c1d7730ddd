// Turns each sync into constraints: the model must make the decisions that the sync made, and hold still where it did.
import { checkDecision, includesDecision } from '../../../core/decisions.js';
import type { CheckedDecision, Decision } from '../../../core/frame.js';
import type { ModelWrite } from '../../../core/model.js';
import type { Assignment, Constraint, Fit, Variable } from '../../../solver/max-csp.js';
import { type ObservedDecision, type SyncInput, lacksInput, predict } from '../compare.js';
import { explainDecision } from '../explain-decision.js';
import { reconcile } from '../model/reconcile.js';
import type { RolloutSpec } from '../rollout.js';
import { recordedWeight } from '../status.js';
import { decisionsIn, isSelectorChange } from './decisions.js';
import type { SyncState } from './estimate.js';
import { type SpecTemplate, specTemplateOf } from './spec-template.js';
import { type SyncRead, conceivableReads, likelyReads } from './states.js';
import { lineOf } from './syncs.js';
import type { Variables } from './variables.js';

/** A decision in the log, which a fit of all the constraints judges. */
export type PendingDecision = (fitted: Fit) => CheckedDecision;

const showsWhatItRead = ({ template, strategy, sizing, allocations }: SyncState): boolean =>
  template !== null && strategy !== null && sizing.known && (allocations !== null || strategy === 'blue-green');

/** A sync that failed, or that the record cuts off, did not log the counters that it read. */
const mayHaveReadOtherwise = ({ sync, partial, strategy, read }: SyncState): boolean =>
  partial ||
  sync.error !== null ||
  !sync.start ||
  !sync.end ||
  (strategy === 'routed-canary' && recordedWeight(read) === undefined);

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

/** The model resizes neither the new nor the stable ReplicaSet, under one of the reads. */
function holdsStill(template: SpecTemplate, reads: readonly SyncRead[]): Constraint {
  return {
    needs: template.needs,
    holds(valueOf) {
      const spec = template.resolve(valueOf);
      return reads.some(({ state, now }) => {
        const moves = ({ kind, target }: ModelWrite): boolean =>
          kind === 'resize' && (target === spec.template || target === state.status.stableRS);
        return !reconcile(spec, state, now).writes.some(moves);
      });
    },
  };
}

const undetermined = ({ seen, ref }: ObservedDecision): CheckedDecision => ({
  seen,
  ref,
  expected: [],
  result: 'undetermined',
});

/** The constraint that the model makes a decision, and the verdict on that decision once all are solved. */
function makes(
  observed: ObservedDecision,
  view: SyncState,
  template: SpecTemplate,
  reads: readonly [SyncRead, ...SyncRead[]],
  variables: Variables,
): [Constraint, PendingDecision] {
  const { seen, ref } = observed;
  const role = isSelectorChange(seen) ? variables.serviceRole(view, seen.target) : null;

  function check(valueOf: Assignment, among: Iterable<SyncRead>): CheckedDecision {
    const spec = template.resolve(valueOf);
    const withRole = role ? { seen, ref, role: valueOf(role) } : observed;
    const predictFrom = ({ state, now }: SyncRead): Decision[] => predict(withRole, { spec, state, now });
    return checkDecision({ seen, ref, reads: among, predict: predictFrom, certain: true }).decision;
  }
  const constraint: Constraint = {
    needs: role ? [...template.needs, role] : template.needs,
    holds: (valueOf) => check(valueOf, reads).result === 'reproduced',
  };

  function verdict(fitted: Fit): CheckedDecision {
    const input = { spec: template.resolve(fitted.best), state: reads[0].state, now: reads[0].now };
    const result = fitted.resultOf(constraint);
    const excused =
      result === 'diverged' &&
      (mayHaveReadOtherwise(view) ||
        lacksInput(observed, input) ||
        check(fitted.best, conceivableReads(view)).result === 'reproduced');
    const { expected } = check(fitted.best, [reads[0]]);
    return { seen, ref, expected, result: excused ? 'undetermined' : result, why: explainDecision(seen, input) };
  }
  return [constraint, verdict];
}

/** `pending` has the decisions of each sync. */
export function buildConstraints(
  views: readonly SyncState[],
  variables: Variables,
  spec: RolloutSpec | null,
): { pending: PendingDecision[][]; constraints: Constraint[] } {
  const constraints: Constraint[] = [];
  let lastIdle: SyncState | undefined;

  const pending = views.map((view, i): PendingDecision[] => {
    const decisions = decisionsIn(view);
    if (!showsWhatItRead(view)) return decisions.map((observed) => () => undetermined(observed));
    const idle = heldStill(view) && !readTheSame(lastIdle, view);
    if (!idle && !decisions.length) return [];

    const reads = likelyReads(view, views[i - 1]);
    const [{ state, now }] = reads;
    const template = specTemplateOf(view, state, variables, spec);
    if (idle) {
      lastIdle = view;
      constraints.push(holdsStill(template, reads));
    }
    return decisions.map((observed) => {
      // It would fail under every assignment, and make the search look for another.
      if (
        observed.seen.kind !== 'resize' &&
        isUnexplained(observed, { spec: template.resolve(firstValue), state, now })
      )
        return () => undetermined(observed);
      const [constraint, verdict] = makes(observed, view, template, reads, variables);
      constraints.push(constraint);
      return verdict;
    });
  });
  return { pending, constraints };
}

const firstValue: Assignment = <T>({ values }: Variable<T>) => values[0] as T;

const isUnexplained = (observed: ObservedDecision, input: SyncInput): boolean =>
  lacksInput(observed, input) &&
  !isSelectorChange(observed.seen) &&
  !includesDecision(predict(observed, input), observed.seen);
