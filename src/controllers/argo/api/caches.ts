// A watch does not say what a sync read. The candidates are the latest objects, and then each a write or two older.
import { flatten } from '../../../core/collections.js';
import { sameJson } from '../../../core/same-json.js';
import { compareTimes } from '../../../core/time.js';
import type { ReplicaSet } from '../../../kubernetes/objects.js';
import type { ReplicaSetState, RolloutState, Status } from '../model/state.js';
import type { Rollout } from '../objects.js';
import type { RolloutSpec } from '../rollout.js';
import type { Routing } from '../snapshot.js';
import { modelStatus, runsOf } from '../status.js';

export interface RolloutVersion {
  rollout: Rollout;
  template: string;
}

interface CachedRollout extends RolloutVersion {
  status: Status;
}

/** The latest versions first, as the model takes them. */
export interface Caches {
  rollouts: CachedRollout[];
  replicaSets: (readonly ReplicaSetState[])[];
}

/** What a sync could have had in its caches. */
export interface Cached {
  spec: RolloutSpec;
  template: string;
  state: RolloutState;
}

/** What is taken as the record last shows it, and never as stale. */
export interface Surroundings {
  routing: Routing;
  phaseOf: (run: string) => string | undefined;
}

/** How many versions are tried. A wide search would explain anything. */
const VERSIONS = 4;

/** A throttled sync writes long after it has read, so all the ReplicaSets' versions since the last write are tried. */
const MOST_VERSIONS = 64;

export const emptyCaches = (): Caches => ({ rollouts: [], replicaSets: [[]] });

/** Versions that differ only in counters and conditions lead to the same decisions. */
const inputsOf = ({ rollout: { generation, spec, status }, template }: RolloutVersion): unknown[] => [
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
];

export function cacheRollout(caches: Caches, version: RolloutVersion): void {
  const [latest, ...older] = caches.rollouts;
  const replaces = latest && sameJson(inputsOf(latest), inputsOf(version));
  const { rollout, template } = version;
  caches.rollouts = [
    { rollout, template, status: modelStatus(rollout.status) },
    ...(replaces ? older : caches.rollouts),
  ].slice(0, VERSIONS);
}

export function cacheReplicaSets(caches: Caches, replicaSets: Iterable<ReplicaSet>): void {
  const oldestFirst = [...replicaSets]
    .sort((a, b) => compareTimes(a.createdAt, b.createdAt))
    .map(({ hash, revision, size, available, desiredReplicas, scaleDownAt }) => ({
      hash,
      revision: revision ?? 0,
      size,
      available,
      outdated: 0,
      sizedFor: desiredReplicas,
      scaleDownAt,
    }));
  caches.replicaSets = [oldestFirst, ...caches.replicaSets].slice(0, MOST_VERSIONS);
}

/** The next sync reads after this write, give or take the lag of its caches. */
export function noteControllerWrite(caches: Caches): void {
  caches.replicaSets = caches.replicaSets.slice(0, VERSIONS);
}

function cachedOf(
  { rollout, template, status }: CachedRollout,
  replicaSets: readonly ReplicaSetState[],
  { routing, phaseOf }: Surroundings,
): Cached {
  // The status follows the Services, so it stands in for those that are not on record.
  const { stable, canary, active = status.activeSelector, preview, weight = status.weights?.weight ?? 0 } = routing;
  const state = {
    status,
    replicaSets,
    selectors: { stable, canary, active, preview },
    selectedElsewhere: [],
    weight,
    headerRoute: Boolean(routing.headerRoute),
    runs: runsOf(rollout.status, phaseOf),
  };
  return { spec: rollout.spec, template, state };
}

export const latestCached = (
  { rollouts: [version], replicaSets: [sets = []] }: Caches,
  around: Surroundings,
): Cached | null => (version ? cachedOf(version, sets, around) : null);

/** `written` is the ReplicaSet that the decision resized: a write from a stale copy of it would have conflicted. */
export function candidatesIn(
  { rollouts, replicaSets }: Caches,
  around: Surroundings,
  written: string | null,
): Cached[] {
  const sizeIn = (sets: readonly ReplicaSetState[] = []): number =>
    sets.find(({ hash }) => hash === written)?.size ?? 0;
  const possible = replicaSets.filter((sets) => sizeIn(sets) === sizeIn(replicaSets[0]));
  return flatten(rollouts.map((version) => possible.map((sets) => cachedOf(version, sets, around))));
}
