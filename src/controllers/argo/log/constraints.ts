// Turns each sync into constraints: the model must make the decisions that the sync made, and hold still where it did.
import { memoize, once } from '../../../core/collections.js';
import { includesDecision } from '../../../core/decisions.js';
import type { CheckedDecision, Decision } from '../../../core/frame.js';
import type { Constraint, Fit, Variable } from '../../../solver/max-csp.js';
import { type ObservedDecision, type SyncInput, lacksInput, predict } from '../compare.js';
import { explainDecision } from '../explain-decision.js';
import { reconcile } from '../model/reconcile.js';
import type { ResolvedSpec } from '../model/spec.js';
import type { Sized } from '../snapshot.js';
import { recordedWeight } from '../status.js';
import { likenessOf } from './alike.js';
import { decisionsIn, isSelectorChange } from './decisions.js';
import type { SyncState } from './estimate.js';
import { type SpecTemplate, conceivableSpecs, specTemplateOf } from './spec-template.js';
import { type SyncRead, conceivableReads, likeliestRead, otherReads } from './states.js';
import { says } from './sync.js';
import { type Test, trialsOf } from './trials.js';
import type { Variables } from './variables.js';

/** A decision in the log, which a fit of all the constraints judges. */
export type PendingDecision = (fitted: Fit, explains: boolean) => CheckedDecision;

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
  !sync.template &&
  !sync.revision &&
  !says(sync, 'steps-changed');

const sameSizes = (a: readonly Sized[], b: readonly Sized[]): boolean =>
  a === b || (a.length === b.length && a.every(({ hash, size }, i) => hash === b[i]?.hash && size === b[i].size));

/** Idle syncs that read the same are one piece of evidence, however many there are. */
const readTheSame = (a: SyncState | undefined, b: SyncState): boolean =>
  a !== undefined &&
  sameSizes(a.sizing.before, b.sizing.before) &&
  a.allocations?.likeliest === b.allocations?.likeliest &&
  a.interval === b.interval &&
  a.read.currentStepIndex === b.read.currentStepIndex &&
  a.read.abort === b.read.abort &&
  a.read.stableRS === b.read.stableRS;

/** What one sync puts to the model. */
interface Evidence {
  view: SyncState;
  template: SpecTemplate;
  read: SyncRead;
  otherReads: () => SyncRead[];
}

/** It holds if the test passes under any of the sync's likely reads. */
function constraintOf({ template, read, otherReads }: Evidence, needs: readonly Variable[], test: Test): Constraint {
  const likeliest = trialsOf(test, read);
  let others: ReturnType<typeof trialsOf>[] | undefined;
  return {
    needs,
    holds() {
      const spec = template.fill();
      if (likeliest(spec)) return true;
      others ??= otherReads().map((other) => trialsOf(test, other));
      return others.some((passes) => passes(spec));
    },
  };
}

/** The model resizes neither the new nor the stable ReplicaSet. */
const holdsStill: Test = (spec, { state, now }) =>
  !reconcile(spec, state, now).writes.some(
    ({ kind, target }) => kind === 'resize' && (target === spec.template || target === state.status.stableRS),
  );

const undetermined = ({ seen, ref }: ObservedDecision): CheckedDecision => ({
  seen,
  ref,
  expected: [],
  result: 'undetermined',
});

/** Takes a constraint, and returns the one that stands for it. */
type Add = (constraint: Constraint, evidence: Evidence, seen: Decision | null) => Constraint;

/** Fewer syncs than this seldom have enough in common to pay for comparing them. */
const MANY_SYNCS = 300;

/** Of those that are alike it keeps two, which then still vouch for each other. */
function addingDistinct(constraints: Constraint[]): Add {
  let numbered = 0;
  const numberOf = memoize<object, number>(() => ++numbered);
  const kept = new Map<string, Constraint[]>();
  return (constraint, { view, read }, seen) => {
    const likeness = likenessOf(view, read, seen);
    const key = `${likeness} ${[view.steps, ...constraint.needs].map(numberOf).join()}`;
    const alike = (likeness !== null && kept.get(key)) || [];
    if (alike[1]) return alike[1];
    kept.set(key, [...alike, constraint]);
    constraints.push(constraint);
    return constraint;
  };
}

/** Adds the constraint that the model makes a decision, and returns the verdict on that decision once all are solved. */
function makes(observed: ObservedDecision, evidence: Evidence, variables: Variables, add: Add): PendingDecision {
  const { view, template, read } = evidence;
  const { seen, ref } = observed;
  const role = isSelectorChange(seen) ? variables.serviceRole(view, seen.target) : null;
  const predictFrom = (spec: ResolvedSpec, { state, now }: SyncRead): Decision[] =>
    predict(role ? { seen, ref, role: role.value } : observed, { spec, state, now });
  const test: Test = (spec, each) => includesDecision(predictFrom(spec, each), seen);
  const reads = (): SyncRead[] => [read, ...evidence.otherReads()];
  const constraint = add(
    role
      ? { needs: [...template.needs, role], holds: () => reads().some((each) => test(template.fill(), each)) }
      : constraintOf(evidence, template.needs, test),
    evidence,
    seen,
  );

  function verdict(fitted: Fit, explains: boolean): CheckedDecision {
    const result = fitted.resultOf(constraint);
    if (result !== 'diverged' && !explains) return { seen, ref, expected: [], result };
    const spec = template.fill();
    const input = { spec, ...read };
    const isConceivable = (): boolean =>
      [...conceivableReads(view)].some((each) => test(spec, each)) ||
      (!variables.manifest && conceivableSpecs(spec).some((other) => test(other, read)));
    const excused =
      result === 'diverged' && (mayHaveReadOtherwise(view) || lacksInput(observed, input) || isConceivable());
    const expected = predictFrom(spec, read);
    return { seen, ref, expected, result: excused ? 'undetermined' : result, why: explainDecision(seen, input) };
  }
  return verdict;
}

const NONE: readonly never[] = [];

/** `pending` has the decisions of each sync. */
export function buildConstraints(
  views: readonly SyncState[],
  variables: Variables,
): { pending: (readonly PendingDecision[])[]; constraints: Constraint[] } {
  const constraints: Constraint[] = [];
  function addEach(constraint: Constraint): Constraint {
    constraints.push(constraint);
    return constraint;
  }
  const add: Add = views.length < MANY_SYNCS ? addEach : addingDistinct(constraints);
  let lastIdle: SyncState | undefined;
  const pending = views.map((view, i): readonly PendingDecision[] => {
    const decisions = decisionsIn(view);
    if (!showsWhatItRead(view)) return decisions.map((observed) => () => undetermined(observed));
    const idle = heldStill(view) && !readTheSame(lastIdle, view);
    if (!idle && !decisions.length) return NONE;
    const read = likeliestRead(view);
    const template = specTemplateOf(view, read.state, variables);
    const evidence = { view, template, read, otherReads: once(() => otherReads(view, views[i - 1], read)) };
    if (idle) {
      lastIdle = view;
      add(constraintOf(evidence, template.needs, holdsStill), evidence, null);
    }
    return decisions.map((observed) => {
      // It would fail under every assignment, and make the search look for another.
      if (
        observed.seen.kind !== 'resize' &&
        isUnexplained(observed, { spec: template.fill(), state: read.state, now: read.now })
      )
        return () => undetermined(observed);
      return makes(observed, evidence, variables, add);
    });
  });
  return { pending, constraints };
}

const isUnexplained = (observed: ObservedDecision, input: SyncInput): boolean =>
  lacksInput(observed, input) &&
  !isSelectorChange(observed.seen) &&
  !includesDecision(predict(observed, input), observed.seen);
