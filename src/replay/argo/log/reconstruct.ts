// Everything that a log shows of a Rollout before any model is asked: one view for each sync.
import type { Observation } from '../../../domain/observation.js';
import { type Range, UNKNOWN, exactValue, exactly, intersect } from '../../../domain/range.js';
import type { RolloutSpec } from '../../../domain/rollout.js';
import type { Instant } from '../../../domain/time.js';
import { type RolloutStrategy, strategyOf } from '../../../models/argo/plan.js';
import { isPromoted } from '../../../models/argo/state.js';
import { openedAvailable, openingOf } from './opening.js';
import { type Epoch, epochsOf } from './replicas.js';
import { type Sized, type Sizing, followSizes, openingSets } from './sizes.js';
import { type Split, type Splits, splitsOf } from './splits.js';
import { type Reading, type Standing, foldStatuses, hidesStatus } from './statuses.js';
import { type StepList, stepListsOf } from './step-lists.js';
import { type Line, type Sync, lineOf, linesOf, syncsOf } from './syncs.js';
import { versionsOf } from './versions.js';

export interface View extends Reading {
  versions: Range;
  strategy: RolloutStrategy | null;
  epoch: Epoch & { given?: boolean };
  sizing: Sizing;
  splits: Splits | null;
  steps: StepList;
  /** It belongs to an update that began before the log does, so that some of the status may never have been shown. */
  partial: boolean;
}

/** Where the last segment left off. */
export interface LogState extends Standing {
  versions: Range;
  strategy: RolloutStrategy | null;
  replicas: Range;
  sets: readonly Sized[];
  known: boolean;
  split: Split | null;
  steps: StepList;
}

export interface Sources {
  controller: readonly Observation[];
  argoVersion: Range | null;
  /** From a manifest or the API's records. Its `replicas` are left out where they cannot be relied on. */
  spec: RolloutSpec | null;
  labels?: Readonly<Record<string, string>>;
  /** Who wrote to the Rollout just before a moment, if other records tell. */
  writerAt: (at: Instant | null) => string | null;
}

function strategyIn({ sync, status }: Reading, last: RolloutStrategy | null): RolloutStrategy | null {
  const { signs } = sync;
  if (signs.includes('routed')) return 'routed-canary';
  if (signs.includes('basic')) return 'canary';
  if (signs.includes('blue-green') || lineOf(sync, 'active')) return 'blue-green';
  if (last) return last;
  // Up to 1.1 nothing says that a canary is basic, except a sync that gets as far as scaling with no word of routing.
  const scaled =
    ['canary', 'new-is-stable', 'resized-stable', 'no-steps-remain'].some((sign) =>
      (signs as string[]).includes(sign),
    ) ||
    lineOf(sync, 'on-step') !== undefined ||
    lineOf(sync, 'resizing') !== undefined;
  if (scaled && sync.start && !signs.includes('scaling-event') && !signs.includes('user-paused')) return 'canary';
  return status.blueGreen?.previewSelector ? 'blue-green' : null;
}

function strategiesOf(
  readings: readonly Reading[],
  carried: RolloutStrategy | null,
  spec: RolloutSpec | null,
): (RolloutStrategy | null)[] {
  let last = carried;
  const strategies = readings.map((reading) => (last = strategyIn(reading, last)));
  const first = strategies.find(Boolean) ?? (spec && strategyOf(spec));
  return strategies.map((strategy) => strategy ?? first);
}

/** A log that opens at rest opens with the stable ReplicaSet at full size, which its first resize starts from. */
function restingSize(readings: readonly Reading[], epochs: readonly Epoch[]): number | null {
  const opening = readings[0]?.read ?? {};
  if (!isPromoted(opening) || !openedAvailable(readings.map(({ sync }) => sync))) return null;
  for (const { sync, status, whole } of readings.filter((_, i) => epochs[i] === epochs[0])) {
    const { replicas, updatedReplicas = NaN, currentPodHash } = status;
    const resize = linesOf(sync, 'resized').find(({ fact }) => fact.hash === opening.stableRS);
    if (resize) return resize.fact.from;
    // Until then, it has all the pods that are not the new revision's.
    if (whole && replicas !== undefined && updatedReplicas > 0 && currentPodHash !== opening.stableRS)
      return replicas - updatedReplicas;
  }
  return null;
}

export interface Reconstruction {
  views: View[];
  /** The available pods before the first sync, if they are known. */
  opening: Split | null;
}

export function reconstruct(
  lines: readonly Line[],
  { controller, argoVersion, spec }: Sources,
  carried: LogState | null,
): Reconstruction {
  const syncs: Sync[] = syncsOf(lines);
  const versions = argoVersion
    ? syncs.map(() => argoVersion)
    : versionsOf(syncs, controller, carried?.versions ?? UNKNOWN);
  const readings = foldStatuses(syncs, carried ?? openingOf(syncs));
  const strategies = strategiesOf(readings, carried?.strategy ?? null, spec);
  const epochs: View['epoch'][] = epochsOf(readings, strategies.includes('blue-green'), carried?.replicas);
  const [first] = epochs;
  const given =
    first && !first.rescaled && spec?.replicas !== undefined && intersect(first.replicas, exactly(spec.replicas));
  if (given) Object.assign(first, { replicas: given, given: true });

  const resting = !carried && first && !first.rescaled && restingSize(readings, epochs);
  if (resting) first.replicas = intersect(first.replicas, exactly(resting)) ?? first.replicas;

  const start = carried ?? openingSets(readings, first && !first.rescaled ? exactValue(first.replicas) : null);
  const sizings = followSizes(readings, start);
  const atRest = start.known && start.sets.length === 1 && isPromoted(readings[0]?.read ?? {});
  const full = !start.sets.length || (atRest && openedAvailable(syncs));
  const opening = carried ? carried.split : full ? start.sets.map(({ hash, size }) => ({ hash, pods: size })) : null;
  const hidden = syncs.some(hidesStatus) && !syncs.some((sync) => lineOf(sync, 'patch'));
  const splits = hidden ? [] : splitsOf(readings, sizings, opening);
  const steps = stepListsOf(
    readings,
    spec?.strategy?.canary ? (spec.strategy.canary.steps ?? []) : null,
    carried?.steps ?? null,
  );
  const resets = isPromoted(readings[0]?.read ?? {})
    ? ({ sync }: Reading) => lineOf(sync, 'template')
    : ({ status }: Reading, i: number) => isPromoted(status) && sizings[i]?.known;
  const fresh = carried || full ? 0 : readings.findIndex(resets);
  const views = readings.map(({ sync, template, read, status, whole, remade }, i) => ({
    remade,
    sync,
    template,
    read,
    status,
    whole,
    versions: versions[i] as Range,
    strategy: strategies[i] ?? null,
    epoch: epochs[i] as Epoch,
    sizing: sizings[i] as Sizing,
    splits: splits[i] ?? null,
    steps: steps[i] as StepList,
    partial: fresh < 0 || i < fresh,
  }));
  return { views, opening: hidden ? null : opening };
}

export const stateAfter = ({ template, status, versions, strategy, epoch, sizing, splits, steps }: View): LogState => ({
  template,
  status,
  versions,
  strategy,
  replicas: epoch.replicas,
  sets: sizing.after,
  known: sizing.known,
  split: splits?.likeliest ?? null,
  steps,
});
