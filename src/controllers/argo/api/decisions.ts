// The controller's decisions among the API's writes, each with the states that its sync may have read.
import { lookUp, sum } from '../../../core/collections.js';
import type { Decision, CheckedDecision } from '../../../core/frame.js';
import type { ReplicaSet, Rollout } from '../../../kubernetes/objects.js';
import type { Range } from '../../../core/range.js';
import type { SourceRef } from '../../../core/record.js';
import type { RolloutSpec } from '../rollout.js';
import { sameJson } from '../../../core/same-json.js';
import type { Instant } from '../../../core/time.js';
import { resolveSpec } from '../model/spec.js';
import { reasonFor } from '../model/reasons.js';
import { resizes } from '../model/resizes.js';
import { type RolloutState, isPromoted } from '../model/state.js';
import { stepCompletes } from '../model/steps.js';
import { type ReleaseRange, releaseRangesIn } from '../model/releases.js';
import { type Write, isWriteOf } from '../../../kubernetes/writes.js';
import {
  type ObservedDecision,
  includes,
  resizeDecision,
  observedSelector,
  stepDecision,
  observedWeight,
} from '../compare.js';
import { weightIn } from './routing.js';

/** What a sync could have had in its cache. */
export interface Cached {
  spec: RolloutSpec;
  state: RolloutState;
}

export interface ApiDecision extends ObservedDecision {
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

function resized({ before, after: { hash, size }, verb }: Write<ReplicaSet>, { weights }: Around): ObservedDecision[] {
  const from = before?.size ?? (verb === 'create' ? 0 : size);
  const decide: ObservedDecision['decide'] = (resolved, state, behaviours) =>
    [...new Set(weights())].flatMap((weight) => resizes(resolved, state, behaviours, weight).map(resizeDecision));
  return from === size ? [] : [{ seen: resizeDecision({ hash, from, to: size }), decide }];
}

function stepped({ before, after: { status: now }, actor }: Write<Rollout>, { passed }: Around): ObservedDecision[] {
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
  const decide: ObservedDecision['decide'] = (resolved, state, behaviours) =>
    stepCompletes(resolved, state, succeeded, behaviours)
      ? [stepDecision((state.status.currentStepIndex ?? 0) + 1)]
      : [];
  return [{ seen: stepDecision(index), decide }];
}

const switched = (name: string, from: string | null | undefined, to: string | null): ObservedDecision[] =>
  to && from !== undefined && to !== from ? [observedSelector(name, from, to)] : [];

export function decisionsIn(write: Write, around: Around): ObservedDecision[] {
  if (write.verb === 'delete' || write.basis === 'refused') return [];
  if (isWriteOf(write, 'ReplicaSet')) return resized(write, around);
  if (isWriteOf(write, 'Rollout')) return stepped(write, around);
  if (isWriteOf(write, 'Service')) return switched(write.after.name, write.before?.hash, write.after.hash);
  if (isWriteOf(write, 'DestinationRule'))
    return Object.entries(write.after.subsets).flatMap(([name, hash]) =>
      switched(name, lookUp(write.before?.subsets, name), hash),
    );
  const [from, to] = [weightIn(write.before, around.spec), weightIn(write.after, around.spec)];
  return to === undefined || to === (from ?? 0) || write.verb === 'seen' ? [] : [observedWeight(from ?? null, to)];
}

function judgeIn(
  { behaviours }: ReleaseRange,
  { seen, ref, decide, candidates, latestTime }: ApiDecision,
): CheckedDecision {
  const expectedOf = ({ spec, state }: Cached): Decision[] =>
    decide(resolveSpec(spec, behaviours), { ...state, now: latestTime() }, behaviours);
  const [latest] = candidates;
  if (!latest) return { seen, ref, expected: [], result: 'undetermined' };
  const fitting = candidates.find((candidate) => includes(expectedOf(candidate), seen));
  return {
    seen,
    ref,
    expected: expectedOf(fitting ?? latest),
    result: fitting ? 'reproduced' : 'diverged',
    stale: fitting && fitting !== latest,
    why: () =>
      reasonFor(seen, resolveSpec((fitting ?? latest).spec, behaviours), (fitting ?? latest).state, behaviours),
  };
}

/** Judges all the decisions of one run of the controller by the one release that explains the most of them. */
export function judgeRun(
  cases: readonly ApiDecision[],
  versions: Range,
): { release: ReleaseRange; judged: CheckedDecision[] } {
  let best: { release: ReleaseRange; judged: CheckedDecision[]; cost: number } | undefined;
  for (const release of releaseRangesIn(versions)) {
    const judged = cases.map((each) => judgeIn(release, each));
    // Between two that explain as much, the one that needs fewer stale caches is the likelier.
    const cost = sum(judged, ({ result, stale }) => (result === 'diverged' ? 1 : stale ? 1 / (judged.length + 1) : 0));
    if (!best || cost < best.cost) best = { release, judged, cost };
    if (!cost) break;
  }
  return best as NonNullable<typeof best>;
}
