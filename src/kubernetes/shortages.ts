// The pods that a workload wants and does not have ready.
import type { Shortage } from './blockers.js';
import { conditionOf } from './conditions.js';
import type { ApiObject, DeploymentSpec, DeploymentStatus, Pod, ReplicaSet, WorkloadObject } from './objects.js';
import { isLive } from './pod-tracker.js';

export function unreadyAmong(objects: Iterable<ApiObject>, replicaSets: ReadonlyMap<string, ReplicaSet>): Pod[] {
  const unready: Pod[] = [];
  for (const each of objects) {
    if (each.kind === 'Pod' && !each.ready && isLive(each) && replicaSets.get(each.hash ?? '')?.size !== 0)
      unready.push(each);
  }
  return unready;
}

function ownShortage(workload: WorkloadObject): Omit<Shortage, 'owner'> {
  if (workload.kind === 'DaemonSet') {
    const { desiredNumberScheduled = 0, currentNumberScheduled = 0 } = workload.status;
    return { lacking: desiredNumberScheduled - currentNumberScheduled, failure: null };
  }
  const { replicas = 1 } = workload.spec as DeploymentSpec;
  const status = workload.status as DeploymentStatus;
  const failure = conditionOf(status, 'ReplicaFailure');
  if (failure?.status !== 'True') return { lacking: replicas - (status.replicas ?? 0), failure: null };
  return { lacking: Math.max(1, replicas - (status.updatedReplicas ?? 0)), failure: failure.message ?? failure.type };
}

/** Those of its ReplicaSets that lack pods, newest first; or, with none on record, the workload itself. */
export function shortagesOf(workload: WorkloadObject | null, replicaSets: ReadonlyMap<string, ReplicaSet>): Shortage[] {
  if (workload && !replicaSets.size) {
    const own = { owner: workload, ...ownShortage(workload) };
    return own.lacking > 0 ? [own] : [];
  }
  return [...replicaSets.values()]
    .filter(({ size, pods }) => size > pods)
    .sort((a, b) => (b.revision ?? 0) - (a.revision ?? 0))
    .map((owner) => ({ owner, lacking: owner.size - owner.pods, failure: owner.failure }));
}
