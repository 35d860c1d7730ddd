// Everything that a log shows of a Rollout before any model is asked: one view for each sync.
import { scan } from '../../../core/collections.js';
import type { Observation } from '../../../core/observation.js';
import { type Range, UNKNOWN, exactValue, exactly, intersect } from '../../../core/range.js';
import type { Instant } from '../../../core/time.js';
import { type RolloutStrategy, strategyOf } from '../model/spec.js';
import type { RolloutSpec } from '../rollout.js';
import type { Sized } from '../snapshot.js';
import { isFullyPromoted } from '../status.js';
import type { Marker } from './facts.js';
import { openedAvailable, openingOf } from './opening.js';
import { type Allocations, type PodAllocation, beamSearchAllocations } from './pod-allocation.js';
import { type ReplicaInterval, segmentByReplicas } from './replicas.js';
import { type RunPhases, trackRunPhases } from './run-phases.js';
import { type Sizing, openingSets, trackSizes } from './sizes.js';
import { type InitialState, type SyncStatus, foldStatuses, hidesStatus } from './statuses.js';
import { type StepList, stepListsOf } from './step-lists.js';
import { type Sync, says } from './sync.js';
import { versionsOf } from './versions.js';

export interface SyncState extends SyncStatus {
  versions: Range;
  strategy: RolloutStrategy | null;
  interval: ReplicaInterval & { given?: boolean };
  sizing: Sizing;
  allocations: Allocations | null;
  steps: StepList;
  runPhases: RunPhases;
  /** It belongs to an update that began before the log does, so that some of the status may never have been shown. */
  partial: boolean;
}

/** Where the last segment left off. */
export interface EstimateState extends InitialState {
  versions: Range;
  strategy: RolloutStrategy | null;
  replicas: Range;
  sets: readonly Sized[];
  known: boolean;
  allocation: PodAllocation | null;
  steps: StepList;
  runPhases: RunPhases;
}

export interface Sources {
  process: readonly Observation[];
  release: Range | null;
  explains: boolean;
  /** From a manifest or the API's records. Its `replicas` are left out where they cannot be relied on. */
  spec: RolloutSpec | null;
  labels?: Readonly<Record<string, string>>;
  /** Who wrote to the Rollout just before a moment, if other records tell. */
  writerAt: (at: Instant | null) => string | null;
}

const SCALES: readonly Marker[] = ['canary', 'new-is-stable', 'resized-stable', 'no-steps-remain'];

function strategyIn({ sync, status }: SyncStatus, last: RolloutStrategy | null): RolloutStrategy | null {
  if (says(sync, 'routed')) return 'routed-canary';
  if (says(sync, 'basic')) return 'canary';
  if (says(sync, 'blue-green') || says(sync, 'preview-unready') || sync.active) return 'blue-green';
  if (last) return last;
  // Up to 1.1 nothing says that a canary is basic, except a sync that gets as far as scaling with no word of routing.
  const scaled = SCALES.some((marker) => says(sync, marker)) || sync.onStep !== null || sync.resizing !== null;
  if (scaled && sync.start && !says(sync, 'scaling-event') && !says(sync, 'user-paused')) return 'canary';
  return status.blueGreen?.previewSelector ? 'blue-green' : null;
}

function strategiesOf(
  readings: readonly SyncStatus[],
  carried: RolloutStrategy | null,
  spec: RolloutSpec | null,
): (RolloutStrategy | null)[] {
  const strategies = scan(readings, carried, (last, reading) => strategyIn(reading, last));
  const first = strategies.find(Boolean) ?? (spec && strategyOf(spec));
  return strategies.map((strategy) => strategy ?? first);
}

/** A log that opens at rest opens with the stable ReplicaSet at full size, which its first resize starts from. */
function restingSize(readings: readonly SyncStatus[], intervals: readonly ReplicaInterval[]): number | null {
  const opening = readings[0]?.read ?? {};
  if (!isFullyPromoted(opening) || !openedAvailable(readings.map(({ sync }) => sync))) return null;
  for (const { sync, status, whole } of readings.filter((_, i) => intervals[i] === intervals[0])) {
    const { replicas, updatedReplicas = NaN, currentPodHash } = status;
    const resize = sync.resizes.find(({ fact }) => fact.hash === opening.stableRS);
    if (resize) return resize.fact.from;
    // Until then, it has all the pods that are not the new revision's.
    if (whole && replicas !== undefined && updatedReplicas > 0 && currentPodHash !== opening.stableRS)
      return replicas - updatedReplicas;
  }
  return null;
}

export interface Estimate {
  views: SyncState[];
  /** The available pods before the first sync, if they are known. */
  opening: PodAllocation | null;
}

export function estimateState(
  syncs: readonly Sync[],
  { process, release, spec }: Sources,
  carried: EstimateState | null,
): Estimate {
  const versions = release ? syncs.map(() => release) : versionsOf(syncs, process, carried?.versions ?? UNKNOWN);
  const readings = foldStatuses(syncs, carried ?? openingOf(syncs));
  const strategies = strategiesOf(readings, carried?.strategy ?? null, spec);
  const intervals: SyncState['interval'][] = segmentByReplicas(
    readings,
    strategies.includes('blue-green'),
    carried?.replicas,
  );
  const [first] = intervals;
  const given =
    first && !first.rescaled && spec?.replicas !== undefined && intersect(first.replicas, exactly(spec.replicas));
  if (given) Object.assign(first, { replicas: given, given: true });

  const resting = !carried && first && !first.rescaled && restingSize(readings, intervals);
  if (resting) first.replicas = intersect(first.replicas, exactly(resting)) ?? first.replicas;

  const start = carried ?? openingSets(readings, first && !first.rescaled ? exactValue(first.replicas) : null);
  const sizings = trackSizes(readings, start);
  const atRest = start.known && start.sets.length === 1 && isFullyPromoted(readings[0]?.read ?? {});
  const full = !start.sets.length || (atRest && openedAvailable(syncs));
  const atFullSize = full ? start.sets.map(({ hash, size }) => ({ hash, pods: size })) : null;
  const opening = carried ? carried.allocation : atFullSize;
  const hidden = syncs.some(hidesStatus) && !syncs.some((sync) => sync.patches[0]);
  const allocations = hidden ? [] : beamSearchAllocations(readings, sizings, opening);
  const steps = stepListsOf(
    readings,
    spec?.strategy?.canary ? (spec.strategy.canary.steps ?? []) : null,
    carried?.steps ?? null,
  );
  const resets = isFullyPromoted(readings[0]?.read ?? {})
    ? ({ sync }: SyncStatus) => sync.template
    : ({ status }: SyncStatus, i: number) => isFullyPromoted(status) && sizings[i]?.known;
  const firstWhole = carried || full ? 0 : readings.findIndex(resets);
  const runPhases = trackRunPhases(readings, carried?.runPhases ?? {});
  const views = readings.map(({ sync, template, read, status, whole, remade }, i) => ({
    remade,
    sync,
    template,
    read,
    status,
    whole,
    versions: versions[i] as Range,
    strategy: strategies[i] ?? null,
    interval: intervals[i] as ReplicaInterval,
    sizing: sizings[i] as Sizing,
    allocations: allocations[i] ?? null,
    steps: steps[i] as StepList,
    runPhases: runPhases[i] as RunPhases,
    partial: firstWhole < 0 || i < firstWhole,
  }));
  return { views, opening: hidden ? null : opening };
}

export const stateAfter = ({
  template,
  status,
  versions,
  strategy,
  interval,
  sizing,
  allocations,
  steps,
  runPhases,
}: SyncState): EstimateState => ({
  runPhases,
  template,
  status,
  versions,
  strategy,
  replicas: interval.replicas,
  sets: sizing.after,
  known: sizing.known,
  allocation: allocations?.likeliest ?? null,
  steps,
});
