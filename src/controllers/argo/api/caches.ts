// A watch does not say what a sync read. The candidates are the latest objects, and then each a write or two older.
import type { ReplicaSet, Rollout } from '../../../kubernetes/objects.js';
import type { Instant } from '../../../core/time.js';
import { stableHash } from '../model/state.js';
import type { Cached } from './decisions.js';

export interface RolloutVersion {
  rollout: Rollout;
  template: string;
}

/** How many older versions are tried. A wide search would explain anything. */
const OLDER_ROLLOUTS = 3;
const OLDER_REPLICA_SETS = 3;

export interface Caches {
  rolloutIs(version: RolloutVersion): void;
  replicaSetsAre(replicaSets: readonly ReplicaSet[]): void;
  latest(selected: readonly string[], now: Instant | null): Cached | null;
  /** `written` is the ReplicaSet that the decision resized: a write from a stale copy of it would have conflicted. */
  candidates(selected: readonly string[], now: Instant | null, written: string | null): Cached[];
}

function cachedOf(
  { rollout: { spec, status }, template }: RolloutVersion,
  sets: readonly ReplicaSet[],
  selected: readonly string[],
  now: Instant | null,
): Cached {
  const sizedForOther = ({ size, desiredReplicas, hash }: ReplicaSet): boolean =>
    size > 0 &&
    desiredReplicas !== null &&
    desiredReplicas !== (spec.replicas ?? 1) &&
    [template, status.currentPodHash, stableHash(status)].includes(hash);
  const replicaSets = sets.map(({ hash, revision, size, available, scaleDownAt }) => ({
    hash,
    revision: revision ?? 0,
    size,
    available,
    scaleDownAt,
  }));
  return { spec, state: { template, status, replicaSets, selected, scalingEvent: sets.some(sizedForOther), now } };
}

/** Versions that differ only in counters and conditions lead to the same decisions. */
const gist = ({ rollout: { generation, spec, status }, template }: RolloutVersion): string =>
  JSON.stringify([
    generation,
    spec.replicas,
    template,
    status.currentPodHash,
    status.stableRS,
    status.currentStepIndex,
    status.abort,
    status.promoteFull,
    status.pauseConditions,
    status.controllerPause,
    status.canary?.weights,
    status.blueGreen,
  ]);

export function trackCaches(): Caches {
  let rollouts: RolloutVersion[] = [];
  let fleets: (readonly ReplicaSet[])[] = [[]];
  let lastGist = '';
  return {
    rolloutIs(version) {
      const same = lastGist === (lastGist = gist(version));
      rollouts = [version, ...rollouts.slice(same ? 1 : 0, OLDER_ROLLOUTS + Number(same))];
    },
    replicaSetsAre(replicaSets) {
      fleets = [replicaSets, ...fleets.slice(0, OLDER_REPLICA_SETS)];
    },
    latest: (selected, now) => (rollouts[0] ? cachedOf(rollouts[0], fleets[0] ?? [], selected, now) : null),
    candidates(selected, now, written) {
      const sizeIn = (sets: readonly ReplicaSet[] = []): number => sets.find(({ hash }) => hash === written)?.size ?? 0;
      const possible = fleets.filter((sets) => sizeIn(sets) === sizeIn(fleets[0]));
      return rollouts.flatMap((version) => possible.map((sets) => cachedOf(version, sets, selected, now)));
    },
  };
}
