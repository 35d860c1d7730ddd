import { type Range, intersect } from '../../../core/range.js';
import { type Release, releases } from '../../../core/release.js';

/** The newest release that the model was checked against. Later ones are replayed as this one. */
export const NEWEST_KNOWN = releases('1.9.1', '1.9').max;

/** Every way in which releases differ by design. */
const DESIGN = {
  /** maxUnavailable defaults to 25%, not to 0. */
  quarterUnavailable: releases('1.0'),
  /** A ReplicaSet is created at its computed size, not at 0. */
  createsAtSize: releases(null, '1.0.4'),
  /** The new ReplicaSet is created before anything else, even in a scaling event. */
  createsFirst: releases('1.8'),
  /** Both targets round up, and a pod more is allowed for it. Later releases seek the nearest ratio. */
  roundsBothUp: releases(null, '1.1'),
  /** The two ReplicaSets are kept between floor and ceiling after a cut. */
  rebalances: releases('1.0.5'),
  /** Blue-green scales the stable ReplicaSet away like any other, and moves `stableRS` afterwards. */
  retiresStable: releases(null, '0.9.1'),
  newestOldFirst: releases('1.0'),
  delaysRoutedScaleDown: releases('1.0'),
  delaysAbortScaleDown: releases('1.1'),
  sparesReferenced: releases('1.6.1'),
  pauseHaltsScalingEvents: releases('1.2'),
  stepAwaitsStable: releases(null, '1.2'),
  routedStepAwaitsOld: releases(null, '1.6.0'),
  promoteFullKeepsWeight: releases('1.2'),
  lastWeightIsFull: releases('1.2'),
  /** No weight is written until the stable ReplicaSet can carry the rest. */
  weightAwaitsStable: releases('1.8.1'),
  abortWalksBack: releases('1.9'),
};

/** Behaviour that was later recognised as a fault, and removed. */
const FAULTS = {
  shrinksBesideOld: releases(null, '0.9.0'),
  countsDrainedAsAvailable: releases(null, '0.9.0'),
  countsStableAtSize: releases('0.9.1', '0.9.1'),
  setsOldToBudget: releases(null, '0.9'),
  addsCutToBudget: releases(null, '0.10'),
  abortEmptiesPromoted: releases(null, '1.0'),
  sparesReferencedInBasic: releases('1.6.1', '1.6.5'),
  /** Blue-green holds the active ReplicaSet at full size, and forgets the stable one once the Service has moved. */
  holdsActiveOnly: releases(null, '1.7.1'),
  negativeWeight: releases(null, '1.6'),
};

const BEHAVIOURS = { ...DESIGN, ...FAULTS };

export type Behaviours = Record<keyof typeof BEHAVIOURS, boolean>;

const each = (holds: (name: string, range: Range) => boolean): Behaviours =>
  Object.fromEntries(Object.entries(BEHAVIOURS).map(([name, range]) => [name, holds(name, range)])) as Behaviours;

/** A run of releases that the model cannot tell apart. */
export interface ReleaseRange {
  versions: Range;
  behaviours: Behaviours;
  /** The same, without its faults: what the release was meant to do. */
  intended: Behaviours;
}

const starts = [...new Set(Object.values(BEHAVIOURS).flatMap(({ min, max }) => [min, max + 1]))]
  .filter(Number.isFinite)
  .sort((a, b) => a - b);

const RANGES: readonly ReleaseRange[] = starts.map((min, i) => {
  const behaviours = each((_, range) => range.min <= min && min <= range.max);
  return {
    versions: { min, max: (starts[i + 1] ?? Infinity) - 1 },
    behaviours,
    intended: each((name) => !(name in FAULTS) && behaviours[name as keyof Behaviours]),
  };
});

/** Newest first. */
export const releaseRangesIn = (versions: Range): ReleaseRange[] =>
  RANGES.filter((release) => intersect(release.versions, versions)).reverse();

export const releaseRangeOf = (version: Release): ReleaseRange =>
  RANGES.findLast(({ versions }) => versions.min <= version) as ReleaseRange;
