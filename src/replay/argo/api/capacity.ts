// A Rollout's settings and pods after one write.
import { type Capacity, type Known, NOT_KNOWN, type Settings } from '../../../domain/frame.js';
import type { Rollout } from '../../../domain/objects.js';
import { type Range, exactly } from '../../../domain/range.js';
import type { RolloutSpec } from '../../../domain/rollout.js';
import type { Plan } from '../../../models/argo/plan.js';
import { eraOf } from '../../../models/argo/traits.js';
import type { Turn } from '../../kubernetes/course.js';
import { roleOf } from '../cuts.js';

export function settingsOf(spec: RolloutSpec, plan: Plan): Settings {
  const { canary, blueGreen } = spec.strategy ?? {};
  const known = (pods: number, written: unknown): Known => ({
    min: pods,
    max: pods,
    source: written === undefined ? 'default' : 'given',
  });
  return {
    replicas: known(plan.replicas, spec.replicas),
    maxSurge: plan.strategy === 'canary' ? known(plan.maxSurge, canary?.maxSurge) : NOT_KNOWN,
    maxUnavailable: known(plan.maxUnavailable, (canary ?? blueGreen)?.maxUnavailable),
  };
}

interface Circumstances {
  rollout: Rollout;
  plan: Plan;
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
  { fleet, byRevision, available }: Turn<Rollout>,
  { rollout: { status }, plan, active, versions, whole }: Circumstances,
): number | null {
  const recorded = status.blueGreen?.activeSelector;
  const hash = active ?? recorded;
  // The status lags, but it also counts pods that nothing has written to.
  if (plan.strategy !== 'blue-green' || !hash)
    return whole ? available : Math.max(available, status.availableReplicas ?? 0);
  if (whole && fleet.from !== 'status') return byRevision.get(hash) ?? 0;
  // The earliest releases count the new ReplicaSet in their status, whichever is active.
  const countsActive = hash === status.currentPodHash || !eraOf(versions.min).traits.retiresStable;
  return hash === recorded && countsActive ? (status.availableReplicas ?? 0) : null;
}

export function capacityOf(turn: Turn<Rollout>, circumstances: Circumstances): Capacity {
  const { rollout, plan, versions, template, restarting, whole } = circumstances;
  const { replicas, maxSurge, maxUnavailable, strategy } = plan;
  const promised = strategy === 'blue-green' ? replicas : replicas - maxUnavailable;
  const rounding = Number(eraOf(versions.min).traits.roundsBothUp);
  return {
    floor: exactly(restarting ? Math.min(promised, Math.max(0, replicas - 1)) : promised),
    ceiling:
      strategy === 'canary'
        ? { min: replicas + maxSurge, max: whole ? replicas + maxSurge + rounding : Infinity }
        : null,
    available: serving(turn, circumstances),
    from: turn.fleet.from,
    groups: [...turn.fleet.replicaSets.values()]
      .map(({ hash, size, scaleDownAt }) => ({
        id: hash,
        role: roleOf(hash, template, rollout.status),
        size,
        available: turn.byRevision.get(hash) ?? 0,
        scaleDownAt,
      }))
      .filter(({ role, size, available }) => role !== 'old' || size || available),
  };
}
