// The controller's decisions among the API's writes, each with the states that its sync may have read.
import { lookUp, sum } from '../../../domain/collections.js';
import type { Decision, Judged } from '../../../domain/frame.js';
import type { ReplicaSet, Rollout } from '../../../domain/objects.js';
import type { Range } from '../../../domain/range.js';
import type { SourceRef } from '../../../domain/record.js';
import type { RolloutSpec } from '../../../domain/rollout.js';
import { sameJson } from '../../../domain/same-json.js';
import type { Instant } from '../../../domain/time.js';
import { planOf } from '../../../models/argo/plan.js';
import { reasonFor } from '../../../models/argo/reasons.js';
import { resizes } from '../../../models/argo/resizes.js';
import { type RolloutState, isPromoted } from '../../../models/argo/state.js';
import { stepCompletes } from '../../../models/argo/steps.js';
import { type Era, erasIn } from '../../../models/argo/traits.js';
import { type Write, isWriteOf } from '../../kubernetes/writes.js';
import { type Made, includes, resizeDecision, selectorMade, stepDecision, weightMade } from '../compare.js';
import { weightIn } from './routing.js';

/** What a sync could have had in its cache. */
export interface Cached {
  spec: RolloutSpec;
  state: RolloutState;
}

export interface Case extends Made {
  ref: SourceRef;
  versions: Range;
  /** The latest state first. Empty if the record does not show what was read. */
  candidates: Cached[];
  /** The latest that it can have been made: a watch's times are only lower bounds. */
  latestTime: () => Instant;
}

interface Around {
  spec: RolloutSpec;
  /** The weight at the router, and the next one that the status records. */
  weights: () => (number | undefined)[];
  /** The step's analysis or experiment has succeeded, or is not on record. */
  passed: () => boolean;
}

function resized({ before, after: { hash, size }, verb }: Write<ReplicaSet>, { weights }: Around): Made[] {
  const from = before?.size ?? (verb === 'create' ? 0 : size);
  const decide: Made['decide'] = (plan, state, traits) =>
    [...new Set(weights())].flatMap((weight) => resizes(plan, state, traits, weight).map(resizeDecision));
  return from === size ? [] : [{ seen: resizeDecision({ hash, from, to: size }), decide }];
}

function stepped({ before, after: { status: now }, actor }: Write<Rollout>, { passed }: Around): Made[] {
  const was = before?.status ?? {};
  const index = now.currentStepIndex ?? 0;
  if (
    index !== (was.currentStepIndex ?? NaN) + 1 ||
    was.currentPodHash !== now.currentPodHash ||
    was.currentStepHash !== now.currentStepHash
  )
    return [];
  // A user's promote also adds one, and a first deploy or a full promotion jumps to the end.
  const byController =
    !sameJson(was.conditions, now.conditions) ||
    was.controllerPause !== now.controllerPause ||
    actor?.includes('argo-rollouts');
  if (!byController || was.promoteFull || now.stableRS !== was.stableRS || isPromoted(now)) return [];
  const succeeded = passed();
  const decide: Made['decide'] = (plan, state, traits) =>
    stepCompletes(plan, state, succeeded, traits) ? [stepDecision((state.status.currentStepIndex ?? 0) + 1)] : [];
  return [{ seen: stepDecision(index), decide }];
}

const switched = (name: string, from: string | null | undefined, to: string | null): Made[] =>
  to && from !== undefined && to !== from ? [selectorMade(name, from, to)] : [];

export function decisionsIn(write: Write, around: Around): Made[] {
  if (write.verb === 'delete' || write.basis === 'refused') return [];
  if (isWriteOf(write, 'ReplicaSet')) return resized(write, around);
  if (isWriteOf(write, 'Rollout')) return stepped(write, around);
  if (isWriteOf(write, 'Service')) return switched(write.after.name, write.before?.hash, write.after.hash);
  if (isWriteOf(write, 'DestinationRule'))
    return Object.entries(write.after.subsets).flatMap(([name, hash]) =>
      switched(name, lookUp(write.before?.subsets, name), hash),
    );
  const [from, to] = [weightIn(write.before, around.spec), weightIn(write.after, around.spec)];
  return to === undefined || to === (from ?? 0) || write.verb === 'seen' ? [] : [weightMade(from ?? null, to)];
}

function judgeIn({ traits }: Era, { seen, ref, decide, candidates, latestTime }: Case): Judged {
  const expectedOf = ({ spec, state }: Cached): Decision[] =>
    decide(planOf(spec, traits), { ...state, now: latestTime() }, traits);
  const [latest] = candidates;
  if (!latest) return { seen, ref, expected: [], result: 'undetermined' };
  const fitting = candidates.find((candidate) => includes(expectedOf(candidate), seen));
  return {
    seen,
    ref,
    expected: expectedOf(fitting ?? latest),
    result: fitting ? 'reproduced' : 'diverged',
    stale: fitting && fitting !== latest,
    why: () => reasonFor(seen, planOf((fitting ?? latest).spec, traits), (fitting ?? latest).state, traits),
  };
}

/** Judges all the decisions of one run of the controller by the one release that explains the most of them. */
export function judgeRun(cases: readonly Case[], versions: Range): { era: Era; judged: Judged[] } {
  let best: { era: Era; judged: Judged[]; misfits: number } | undefined;
  for (const era of erasIn(versions)) {
    const judged = cases.map((each) => judgeIn(era, each));
    // Between two that explain as much, the one that needs fewer stale caches is the likelier.
    const misfits = sum(judged, ({ result, stale }) =>
      result === 'diverged' ? 1 : stale ? 1 / (judged.length + 1) : 0,
    );
    if (!best || misfits < best.misfits) best = { era, judged, misfits };
    if (!misfits) break;
  }
  return best as NonNullable<typeof best>;
}
