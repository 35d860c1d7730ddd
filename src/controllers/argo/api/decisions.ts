// The controller's decisions among the API's writes, and the release that explains them best.
import { checkDecision, includesDecision } from '../../../core/decisions.js';
import type { CheckedDecision, Decision } from '../../../core/frame.js';
import type { Range } from '../../../core/range.js';
import { sameJson } from '../../../core/same-json.js';
import type { Instant } from '../../../core/time.js';
import type { DestinationRule, ReplicaSet, Service } from '../../../kubernetes/objects.js';
import { type Write, isWriteOf } from '../../../kubernetes/writes.js';
import {
  type ObservedDecision,
  type SyncInput,
  lacksInput,
  predict,
  resizeDecision,
  statusDecisions,
  stepDecision,
  trafficDecision,
} from '../compare.js';
import { explainDecision } from '../explain-decision.js';
import { type ReleaseRange, releaseRangesIn } from '../model/releases.js';
import { resolveSpec } from '../model/spec.js';
import type { ServiceRole } from '../model/state.js';
import type { Rollout } from '../objects.js';
import type { RolloutStatus } from '../rollout.js';
import { isFullyPromoted, recordedWeight } from '../status.js';
import type { Cached } from './caches.js';
import { selectedBy, selectorNames, weightIn } from './routing.js';

export interface ApiDecision extends ObservedDecision {
  /** The latest state first. Empty if the record does not show what was read. */
  candidates: Cached[];
  /** When it was made. A watch's times are only lower bounds, so a timer may or may not have run out. */
  earliest: Instant | null;
  latest: Instant;
}

function resizesIn({ before, after: { hash, size }, verb }: Write<ReplicaSet>): Decision[] {
  const from = before?.size ?? (verb === 'create' ? 0 : size);
  return from === size ? [] : [resizeDecision(hash, from, size)];
}

function stepsIn(was: RolloutStatus, { after: { status: now }, actor }: Write<Rollout>): Decision[] {
  const index = now.currentStepIndex ?? 0;
  const sameUpdate = was.currentPodHash === now.currentPodHash && was.currentStepHash === now.currentStepHash;
  if (!sameUpdate || index !== (was.currentStepIndex ?? NaN) + 1) return [];
  // A user's promote also adds one, and a first deploy or a full promotion jumps to the end.
  const byController =
    !sameJson(was.conditions, now.conditions) ||
    was.controllerPause !== now.controllerPause ||
    actor?.includes('argo-rollouts');
  const jumps = was.promoteFull || now.stableRS !== was.stableRS || isFullyPromoted(now);
  return byController && !jumps ? [stepDecision(index)] : [];
}

function selectorsIn(
  { before, after, ref }: Write<Service> | Write<DestinationRule>,
  rollout: Rollout,
): ObservedDecision[] {
  return Object.entries(selectorNames(rollout, after.kind)).flatMap(([role, name]) => {
    const from = selectedBy(before, name);
    const to = selectedBy(after, name);
    return to && from !== undefined && to !== from
      ? { seen: trafficDecision(name, from, to), ref, role: role as ServiceRole }
      : [];
  });
}

function decisionsOn(write: Write, rollout: Rollout): Decision[] {
  if (isWriteOf(write, 'ReplicaSet')) return resizesIn(write);
  if (isWriteOf(write, 'Rollout')) {
    const was = write.before?.status;
    return was ? [...stepsIn(was, write), ...statusDecisions(was, write.after.status)] : [];
  }
  const from =
    write.before || write.verb === 'create' ? weightIn(write.before, rollout) : recordedWeight(rollout.status);
  const to = weightIn(write.after, rollout);
  return to === undefined || to === (from ?? 0) || write.verb === 'seen'
    ? []
    : [trafficDecision('weight', from ?? null, to)];
}

export function decisionsIn(write: Write, rollout: Rollout): ObservedDecision[] {
  if (write.verb === 'delete' || write.basis === 'refused') return [];
  if (isWriteOf(write, 'Service') || isWriteOf(write, 'DestinationRule')) return selectorsIn(write, rollout);
  return decisionsOn(write, rollout).map((seen) => ({ seen, ref: write.ref }));
}

function checkIn({ behaviours }: ReleaseRange, observed: ApiDecision): CheckedDecision {
  const { seen, ref, candidates, earliest, latest } = observed;
  const inputOf = ({ spec, template, state }: Cached, now: Instant | null = latest): SyncInput => ({
    spec: resolveSpec(spec, template, behaviours),
    state,
    now,
  });
  function predictFrom(cached: Cached): Decision[] {
    const late = predict(observed, inputOf(cached));
    if (includesDecision(late, seen)) return late;
    const early = predict(observed, inputOf(cached, earliest));
    return includesDecision(early, seen) ? early : late;
  }
  const certain = candidates[0] !== undefined && !lacksInput(observed, inputOf(candidates[0]));
  const { decision, read } = checkDecision({ seen, ref, reads: candidates, predict: predictFrom, certain });
  if (read) decision.why = explainDecision(seen, inputOf(read));
  return decision;
}

/** Checks all the decisions of one run of the controller by the one release that explains the most of them. */
export function checkByBestRelease(
  observed: readonly ApiDecision[],
  versions: Range,
): { release: ReleaseRange; checked: CheckedDecision[] } {
  let best: { release: ReleaseRange; checked: CheckedDecision[]; cost: number } | undefined;
  for (const release of releaseRangesIn(versions)) {
    const checked = observed.map((each) => checkIn(release, each));
    // Between two that explain as much, the one that needs fewer stale reads is the likelier.
    const stale = checked.filter((decision) => decision.stale).length;
    const cost = checked.filter(({ result }) => result === 'diverged').length + stale / (checked.length + 1);
    if (!best || cost < best.cost) best = { release, checked, cost };
    if (!cost) break;
  }
  return best as NonNullable<typeof best>;
}
