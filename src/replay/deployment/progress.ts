// How a Deployment's update stands, and what it waits for.
import { sum } from '../../domain/collections.js';
import type { Deployment } from '../../domain/objects.js';
import { plural, sentence } from '../../domain/words.js';
import { type DeploymentSettings, sortOut } from '../../models/deployment/state.js';
import { troubleOf } from '../apps/frames.js';
import {
  LONG_DONE,
  type Leg,
  NOT_TAKEN_UP,
  type Standing,
  isFirstSight,
  isTakenUp,
  knownSettings,
} from '../apps/leg.js';
import type { Turn } from '../kubernetes/course.js';

interface Scene {
  workload: Deployment;
  turn: Turn<Deployment>;
  leg: Leg;
  settings: DeploymentSettings;
  /** The revision whose template this update goes back to. */
  undoes: number | null;
}

export function standingOf(scene: Scene): Standing {
  const { workload: deployment, leg, settings } = scene;
  return {
    revision: revisionOf(deployment, leg)?.toString() ?? null,
    strategy: settings.strategy,
    settings: knownSettings(settings, deployment.spec.strategy?.rollingUpdate),
    ...outcomeOf(scene),
  };
}

/** The annotation follows the template by a write or two, and not at all during a pause. */
function revisionOf({ revision, spec }: Deployment, { began, revisionBefore }: Leg): number | null {
  if (revision !== revisionBefore) return revision;
  if (spec.paused) return null;
  return began === 'created' ? 1 : revision && revision + 1;
}

function outcomeOf(scene: Scene): Pick<Standing, 'outcome' | 'reason'> {
  const { workload: deployment, leg, settings, undoes } = scene;
  const { replicas, paused } = settings;
  const { replicas: pods = 0, updatedReplicas = 0, availableReplicas = 0, conditions } = deployment.status;
  const takenUp = isTakenUp(leg, deployment);
  const progressing = takenUp ? conditions?.find(({ type }) => type === 'Progressing')?.reason : undefined;
  const complete = takenUp && [pods, updatedReplicas, availableReplicas].every((count) => count === replicas);

  if (isFirstSight(leg) && pods === updatedReplicas && (complete || (pods && progressing === 'NewReplicaSetAvailable')))
    return LONG_DONE;
  if (complete && !paused) {
    const done = replicas
      ? `${replicas} of ${plural(replicas, 'pod')} updated and available`
      : 'it has no replicas to update';
    return undoes === null
      ? { outcome: 'completed', reason: sentence(done) }
      : { outcome: 'rolled-back', reason: `Back on the template of revision ${undoes}: ${done}.` };
  }
  if (progressing === 'ProgressDeadlineExceeded') {
    const seconds = deployment.spec.progressDeadlineSeconds ?? 600;
    const reason = `No progress within the deadline of ${seconds}s: ${awaited(scene)}`;
    return { outcome: 'failed', reason: sentence(reason) };
  }
  if (paused) {
    const updated = takenUp ? `, with ${updatedReplicas} of ${plural(replicas, 'pod')} updated` : '';
    return { outcome: 'paused', reason: `Paused${updated}, until kubectl rollout resume.` };
  }
  return takenUp ? { outcome: 'in-progress', reason: sentence(awaited(scene)) } : NOT_TAKEN_UP;
}

function awaited({ workload: { status }, turn: { fleet, byRevision }, settings }: Scene): string {
  const { replicas: pods = 0, updatedReplicas = 0, availableReplicas = 0, conditions } = status;
  const { fresh, old } = sortOut(settings, fleet.replicaSets.values());
  const lacking = fresh ? fresh.size - (byRevision.get(fresh.hash) ?? 0) : 0;
  if (fresh && lacking > 0) {
    const young = fleet.podsOf(fresh.hash).some(({ ready }) => ready) ? ' (ready for less than minReadySeconds)' : '';
    const why = fresh.failure ? ` (${fresh.failure})` : troubleOf(fleet.podsOf(fresh.hash)) || young;
    return `ReplicaSet ${fresh.name} lacks ${lacking} of ${plural(fresh.size, 'available pod')}${why}`;
  }
  const oldPods = sum(old, (set) => Math.max(set.size, set.pods));
  if (oldPods) return `waiting for ${plural(oldPods, 'old pod')} to go`;
  const failure = conditions?.find(
    ({ type, reason }) => type === 'ReplicaFailure' || reason === 'ReplicaSetCreateError',
  );
  const why = failure ? ` (${failure.message ?? failure.reason})` : '';
  const left = pods > updatedReplicas ? `, with ${plural(pods - updatedReplicas, 'old pod')} left` : '';
  return `${updatedReplicas} of ${plural(settings.replicas, 'pod')} updated and ${availableReplicas} available${left}${why}`;
}
