// How a Deployment's update stands, and what it waits for.
import { sum } from '../../core/collections.js';
import { formatDuration } from '../../core/time.js';
import { plural, sentence } from '../../core/words.js';
import type { WriteStep } from '../../kubernetes/apply-writes.js';
import { troubleIn } from '../../kubernetes/apps/frames.js';
import {
  type AppUpdate,
  LONG_DONE,
  NOT_TAKEN_UP,
  type UpdateStatus,
  isFirstSight,
  isTakenUp,
  knownSettings,
} from '../../kubernetes/apps/updates.js';
import type { Deployment } from '../../kubernetes/objects.js';
import { type DeploymentSettings, sortOut } from './model/state.js';

interface DeploymentSnapshot {
  workload: Deployment;
  step: WriteStep<Deployment>;
  update: AppUpdate;
  settings: DeploymentSettings;
  /** The revision whose template this update goes back to. */
  undoes: number | null;
}

export function standingOf(snapshot: DeploymentSnapshot): UpdateStatus {
  const { workload: deployment, update, settings } = snapshot;
  return {
    revision: revisionOf(deployment, update)?.toString() ?? null,
    strategy: settings.strategy,
    settings: knownSettings(settings, deployment.spec.strategy?.rollingUpdate),
    ...outcomeOf(snapshot),
  };
}

/** The annotation follows the template by a write or two, and not at all during a pause. */
function revisionOf({ revision, spec }: Deployment, { began, revisionBefore }: AppUpdate): number | null {
  if (revision !== revisionBefore) return revision;
  if (spec.paused) return null;
  return began === 'created' ? 1 : revision && revision + 1;
}

function outcomeOf(snapshot: DeploymentSnapshot): Pick<UpdateStatus, 'outcome' | 'reason'> {
  const { workload: deployment, update, settings, undoes } = snapshot;
  const { replicas, paused } = settings;
  const { replicas: pods = 0, updatedReplicas = 0, availableReplicas = 0, conditions } = deployment.status;
  const takenUp = isTakenUp(update, deployment);
  const progressing = takenUp ? conditions?.find(({ type }) => type === 'Progressing')?.reason : undefined;
  const complete = takenUp && [pods, updatedReplicas, availableReplicas].every((count) => count === replicas);

  if (
    isFirstSight(update) &&
    pods === updatedReplicas &&
    (complete || (pods && progressing === 'NewReplicaSetAvailable'))
  )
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
    const reason = `It made no progress for ${formatDuration(seconds)}, which is its deadline: ${awaited(snapshot, true)}`;
    return { outcome: 'failed', reason: sentence(reason) };
  }
  if (paused) {
    const updated = takenUp ? `, with ${updatedReplicas} of ${plural(replicas, 'pod')} updated` : '';
    return { outcome: 'paused', reason: `Paused${updated}, until kubectl rollout resume.` };
  }
  return takenUp ? { outcome: 'in-progress', reason: sentence(awaited(snapshot)) } : NOT_TAKEN_UP;
}

function awaited({ workload: { status }, step, settings }: DeploymentSnapshot, isOverdue = false): string {
  const { tracker, byRevision } = step;
  const trouble = troubleIn(step, isOverdue);
  const { replicas: pods = 0, updatedReplicas = 0, availableReplicas = 0, conditions } = status;
  const { newRS, old } = sortOut(settings, tracker.replicaSets.values());
  const lacking = newRS ? newRS.size - (byRevision.get(newRS.hash) ?? 0) : 0;
  if (newRS && lacking > 0) {
    const young = tracker.podsOf(newRS.hash).filter(({ ready }) => ready).length > newRS.size - lacking;
    const has = `${newRS.size - lacking} of ${plural(newRS.size, 'new pod')} ${newRS.size === 1 ? 'is' : 'are'}`;
    return young ? `${has} ready for as long as minReadySeconds asks${trouble}` : `${has} ready${trouble}`;
  }
  const oldPods = sum(old, (set) => Math.max(set.size, set.pods));
  if (oldPods) return `waiting for ${plural(oldPods, 'old pod')} to go`;
  const failure = conditions?.find(({ reason }) => reason === 'ReplicaSetCreateError');
  const why = failure ? ` (${failure.message ?? failure.reason})` : trouble;
  const left = pods > updatedReplicas ? `, with ${plural(pods - updatedReplicas, 'old pod')} left` : '';
  return `${updatedReplicas} of ${plural(settings.replicas, 'pod')} updated${left}; ${availableReplicas} available in all${why}`;
}
