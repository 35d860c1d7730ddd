// What the API server and the kubelet enforce on the workloads of the `apps` group and on what they own.
import type { FailedCheck } from '../../core/failed-check.js';
import { sameJson } from '../../core/same-json.js';
import type { ApiObject, DaemonSet, Deployment, Pod, StatefulSet } from '../objects.js';

export type App = Deployment | StatefulSet | DaemonSet;

/** By the name of the check; falsy where it holds. */
type Complaints = Record<string, string | false | null | undefined>;

export const failedAmong = (complaints: Complaints): FailedCheck[] =>
  Object.entries(complaints).flatMap(([id, text]) => (text ? { id, text } : []));

/** Its status speaks of its present spec. */
export const isObserved = ({ generation, status }: App): boolean =>
  status.observedGeneration !== undefined && status.observedGeneration >= (generation ?? 0);

export const isFinished = ({ phase }: Pod): boolean => phase === 'Succeeded' || phase === 'Failed';

/** `before` is the same object's previous version, if that is known. */
export function serverChecks<O extends ApiObject>(before: O | null, after: O): FailedCheck[] {
  return failedAmong(complaintsAbout(before, after));
}

function complaintsAbout(before: ApiObject | null, after: ApiObject): Complaints {
  switch (after.kind) {
    case 'Pod':
      return {
        'final-phase':
          before?.kind === 'Pod' &&
          isFinished(before) &&
          after.phase !== before.phase &&
          `pod ${after.name} goes from ${before.phase}, which is final, to ${after.phase}`,
      };
    case 'ReplicaSet':
      return {
        'replica-set-counters':
          after.available > after.pods &&
          `ReplicaSet ${after.hash} counts ${after.available} available pods among ${after.pods}`,
      };
    case 'Deployment':
      return { ...ofAnyApp(before, after), ...ofCounters(after), ...ofDeployment(before, after) };
    case 'StatefulSet':
      return { ...ofAnyApp(before, after), ...ofCounters(after) };
    case 'DaemonSet':
      return ofAnyApp(before, after);
    default:
      return {};
  }
}

function ofAnyApp(before: ApiObject | null, { kind, spec, status }: App): Complaints {
  const negative = Object.entries(status).find(([, value]) => typeof value === 'number' && value < 0);
  const selector = before?.kind === kind ? before.spec.selector : undefined;
  return {
    'negative-counter': negative && `${negative[0]} is ${negative[1]}`,
    'selector-changed':
      selector && spec.selector && !sameJson(selector, spec.selector) && 'the selector, which is immutable, changes',
  };
}

function ofCounters({ status }: Deployment | StatefulSet): Complaints {
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0, readyReplicas = availableReplicas } = status;
  return {
    'updated-above-replicas': updatedReplicas > replicas && `${updatedReplicas} of ${replicas} pods count as updated`,
    'ready-above-replicas': readyReplicas > replicas && `${readyReplicas} of ${replicas} pods count as ready`,
    'available-above-ready':
      availableReplicas > readyReplicas && `${availableReplicas} pods count as available and ${readyReplicas} as ready`,
  };
}

function ofDeployment(before: ApiObject | null, { spec, status }: Deployment): Complaints {
  const { minReadySeconds = 0, progressDeadlineSeconds = Infinity } = spec;
  const { maxSurge, maxUnavailable } = spec.strategy?.rollingUpdate ?? {};
  const collisions = before?.kind === 'Deployment' ? (before.status.collisionCount ?? 0) : 0;
  return {
    'collision-count-fell':
      (status.collisionCount ?? collisions) < collisions &&
      `collisionCount falls from ${collisions} to ${status.collisionCount}`,
    'deadline-too-short':
      progressDeadlineSeconds <= minReadySeconds &&
      `progressDeadlineSeconds (${progressDeadlineSeconds}) is not above minReadySeconds (${minReadySeconds})`,
    'no-budget':
      [maxSurge, maxUnavailable].every((budget) => budget === 0 || budget === '0%') &&
      'maxSurge and maxUnavailable are both 0',
  };
}
