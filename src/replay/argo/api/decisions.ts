// The controller's decisions among the API's writes, each with the states that its sync may have read.
import { lookUp } from '../../../domain/collections.js';
import { sum } from '../../../domain/collections.js';
import type { Decision, Judged } from '../../../domain/frame.js';
import type { Range } from '../../../domain/range.js';
import type { SourceRef } from '../../../domain/record.js';
import type { RolloutSpec } from '../../../domain/rollout.js';
import type { Instant } from '../../../domain/time.js';
import { type Plan, planOf } from '../../../models/argo/plan.js';
import { reasonFor } from '../../../models/argo/reasons.js';
import { resizes } from '../../../models/argo/resizes.js';
import type { RolloutState } from '../../../models/argo/state.js';
import { stepCompletes } from '../../../models/argo/steps.js';
import { selectable, trafficWeight } from '../../../models/argo/traffic.js';
import { type Era, type Traits, erasIn } from '../../../models/argo/traits.js';
import { type Write, isWriteOf } from '../../kubernetes/writes.js';
import { includes, resizeDecision, selectorDecision, stepDecision, weightDecision } from '../compare.js';
import { weightIn } from './routing.js';

/** What a sync could have had in its cache. */
export interface Cached {
  spec: RolloutSpec;
  state: RolloutState;
}

export interface Case {
  seen: Decision;
  ref: SourceRef;
  versions: Range;
  decide(plan: Plan, state: RolloutState, traits: Traits): Decision[];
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

export function decisionsIn(write: Write, { spec, weights, passed }: Around): Pick<Case, 'seen' | 'decide'>[] {
  const { before, after } = write;
  if (write.verb === 'delete' || write.basis === 'refused') return [];
  if (isWriteOf(write, 'ReplicaSet')) {
    const from = write.before?.size ?? (write.verb === 'create' ? 0 : write.after.size);
    const decide: Case['decide'] = (plan, state, traits) =>
      [...new Set(weights())].flatMap((weight) => resizes(plan, state, traits, weight).map(resizeDecision));
    return from === write.after.size
      ? []
      : [{ seen: resizeDecision({ hash: write.after.hash, from, to: write.after.size }), decide }];
  }
  if (isWriteOf(write, 'Rollout')) {
    const [was, now] = [write.before?.status ?? {}, write.after.status];
    const index = now.currentStepIndex ?? 0;
    const stepped =
      index === (was.currentStepIndex ?? NaN) + 1 &&
      was.currentPodHash === now.currentPodHash &&
      was.currentStepHash === now.currentStepHash;
    // A user's promote also adds one, and a first deploy or a full promotion jumps to the end.
    const byController =
      JSON.stringify(was.conditions) !== JSON.stringify(now.conditions) ||
      was.controllerPause !== now.controllerPause ||
      write.actor?.includes('argo-rollouts');
    if (
      !stepped ||
      !byController ||
      was.promoteFull ||
      now.stableRS !== was.stableRS ||
      now.stableRS === now.currentPodHash
    )
      return [];
    const succeeded = passed();
    return [
      {
        seen: stepDecision(index),
        decide: (plan, state, traits) =>
          stepCompletes(plan, state, succeeded, traits) ? [stepDecision((state.status.currentStepIndex ?? 0) + 1)] : [],
      },
    ];
  }
  const switched = (
    name: string,
    from: string | null | undefined,
    to: string | null | undefined,
  ): Pick<Case, 'seen' | 'decide'>[] =>
    to && from !== undefined && to !== from
      ? [
          {
            seen: selectorDecision(name, from, to),
            decide: (_, state) => selectable(state).map((hash) => selectorDecision(name, from, hash)),
          },
        ]
      : [];
  if (isWriteOf(write, 'Service')) return switched(after.name, write.before?.hash, write.after.hash);
  if (isWriteOf(write, 'DestinationRule'))
    return Object.entries(write.after.subsets).flatMap(([name, hash]) =>
      switched(name, lookUp(write.before?.subsets, name), hash),
    );

  const [from, to] = [weightIn(before, spec), weightIn(after, spec)];
  if (to === undefined || to === (from ?? 0) || write.verb === 'seen') return [];
  return [
    {
      seen: weightDecision(from ?? null, to),
      decide: (plan, state, traits) => [weightDecision(from ?? null, trafficWeight(plan, state, traits))],
    },
  ];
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
