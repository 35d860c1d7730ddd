// What the Deployment controller never does, however its arithmetic comes out.
import { sum } from '../../../core/collections.js';
import type { FailedCheck } from '../../../core/failed-check.js';
import { plural } from '../../../core/words.js';
import { failedAmong, isObserved } from '../../../kubernetes/apps/server-rules.js';
import type { Deployment } from '../../../kubernetes/objects.js';
import { onlyScales } from './scaling.js';
import { type DeploymentSettings, type Resize, type SetState, floorOf, sortOut } from './state.js';

/** The ceiling is left to the rule that all controllers share. */
export function resizeChecks(
  settings: DeploymentSettings,
  sets: readonly SetState[],
  { target, from, to }: Omit<Resize, 'why'>,
): FailedCheck[] {
  const { replicas, paused, strategy } = settings;
  if (onlyScales(settings, sets))
    return failedAmong({
      'created-while-paused': paused && target === null && 'a ReplicaSet is created while the Deployment is paused',
    });

  const { newRS, old } = sortOut(settings, sets);
  const shrunk = old.find(({ hash }) => hash === target);
  const grows = !shrunk && to > from;
  const oldPods = sum(old, ({ size, pods }) => Math.max(size, pods));
  const taken = shrunk ? Math.min(from, shrunk.available) - to : 0;
  const left = sum(old, ({ available }) => available) + (newRS?.available ?? 0) - taken;
  return failedAmong({
    'new-above-replicas': grows && to > replicas && `the new ReplicaSet grows to ${to}, above the ${replicas} replicas`,
    'old-grows': shrunk && to > from && `the old ReplicaSet ${target} grows ${from}→${to} with no change of replicas`,
    'recreate-overlaps':
      grows &&
      strategy === 'recreate' &&
      oldPods > 0 &&
      `the new ReplicaSet grows beside ${plural(oldPods, 'old pod')}, which Recreate rules out`,
    'cut-below-floor':
      taken > 0 &&
      left < floorOf(settings) &&
      `the old ReplicaSet ${target} is cut ${from}→${to}, which leaves ${left} available under a floor of ${floorOf(settings)}`,
  });
}

export function statusChecks(deployment: Deployment, { replicas, maxUnavailable }: DeploymentSettings): FailedCheck[] {
  const { availableReplicas = 0, conditions } = deployment.status;
  const stated = conditions?.find(({ type }) => type === 'Available')?.status;
  const needed = replicas - maxUnavailable;
  return failedAmong({
    'available-condition':
      isObserved(deployment) &&
      stated === (availableReplicas >= needed ? 'False' : 'True') &&
      `Available is ${stated} with ${availableReplicas} available and ${needed} needed`,
  });
}
