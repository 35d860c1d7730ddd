// A Rollout's settings and pods after one write.
import { type Capacity, type Known, NOT_KNOWN, type Settings } from '../../../core/frame.js';
import { type Range, exactly } from '../../../core/range.js';
import type { WriteStep } from '../../../kubernetes/apply-writes.js';
import { releaseRangeOf } from '../model/releases.js';
import type { ResolvedSpec } from '../model/spec.js';
import type { Rollout } from '../objects.js';
import type { RolloutSpec } from '../rollout.js';
import { roleOf } from '../scale-downs.js';
import { stableHash } from '../status.js';

export function settingsOf(spec: RolloutSpec, resolved: ResolvedSpec): Settings {
  const { canary, blueGreen } = spec.strategy ?? {};
  const known = (pods: number, written: unknown): Known => ({
    min: pods,
    max: pods,
    source: written === undefined ? 'default' : 'given',
  });
  return {
    replicas: known(resolved.replicas, spec.replicas),
    maxSurge: resolved.strategy === 'canary' ? known(resolved.maxSurge, canary?.maxSurge) : NOT_KNOWN,
    maxUnavailable: known(resolved.maxUnavailable, (canary ?? blueGreen)?.maxUnavailable),
  };
}

interface Circumstances {
  rollout: Rollout;
  resolved: ResolvedSpec;
  versions: Range;
  template: string | null;
  /** What the active Service selects, if it is on record. */
  active: string | null | undefined;
  restarting: boolean;
  /** Every ReplicaSet is on record. */
  whole: boolean;
}

/** Of a blue-green Rollout, only the pods behind the active Service count. */
function serving(
  { tracker, byRevision, available }: WriteStep<Rollout>,
  { rollout: { status }, resolved, active, versions, whole }: Circumstances,
): number | null {
  const recorded = status.blueGreen?.activeSelector;
  const hash = active ?? recorded;
  // The status lags, but it also counts pods that nothing has written to.
  if (resolved.strategy !== 'blue-green' || !hash)
    return whole ? available : Math.max(available, status.availableReplicas ?? 0);
  if (whole && tracker.from !== 'status') return byRevision.get(hash) ?? 0;
  // The earliest releases count the new ReplicaSet in their status, whichever is active.
  const countsActive = hash === status.currentPodHash || !releaseRangeOf(versions.min).behaviours.retiresStable;
  return hash === recorded && countsActive ? (status.availableReplicas ?? 0) : null;
}

export function capacityOf(step: WriteStep<Rollout>, circumstances: Circumstances): Capacity {
  const { rollout, resolved, versions, template, restarting, whole } = circumstances;
  const { replicas, maxSurge, maxUnavailable, strategy } = resolved;
  const promised = strategy === 'blue-green' ? replicas : replicas - maxUnavailable;
  const rounding = Number(releaseRangeOf(versions.min).behaviours.roundsBothUp);
  return {
    desired: replicas,
    floor: exactly(restarting ? Math.min(promised, Math.max(0, replicas - Math.max(1, maxUnavailable))) : promised),
    ceiling:
      strategy === 'canary'
        ? { min: replicas + maxSurge, max: whole ? replicas + maxSurge + rounding : Infinity }
        : null,
    available: serving(step, circumstances),
    from: step.tracker.from,
    groups: [...step.tracker.replicaSets.values()]
      .map(({ hash, size, scaleDownAt }) => ({
        id: hash,
        role: roleOf(hash, template, stableHash(rollout.status)),
        size,
        available: step.tracker.from === 'status' ? null : (step.byRevision.get(hash) ?? 0),
        scaleDownAt,
      }))
      .filter(({ role, size, available }) => role !== 'old' || size || available),
  };
}
