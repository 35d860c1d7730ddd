import { type Range, intersect } from '../../domain/range.js';
import { type Version, releases } from '../../domain/version.js';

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

const TRAITS = { ...DESIGN, ...FAULTS };

export type Traits = Record<keyof typeof TRAITS, boolean>;

const each = (holds: (name: string, range: Range) => boolean): Traits =>
  Object.fromEntries(Object.entries(TRAITS).map(([name, range]) => [name, holds(name, range)])) as Traits;

/** A run of releases that the model cannot tell apart. */
export interface Era {
  versions: Range;
  traits: Traits;
  /** The same, without its faults: what the release was meant to do. */
  intended: Traits;
}

const starts = [...new Set(Object.values(TRAITS).flatMap(({ min, max }) => [min, max + 1]))]
  .filter(Number.isFinite)
  .sort((a, b) => a - b);

const ERAS: readonly Era[] = starts.map((min, i) => {
  const traits = each((_, range) => range.min <= min && min <= range.max);
  return {
    versions: { min, max: (starts[i + 1] ?? Infinity) - 1 },
    traits,
    intended: each((name) => !(name in FAULTS) && traits[name as keyof Traits]),
  };
});

/** Newest first. */
export const erasIn = (versions: Range): Era[] => ERAS.filter((era) => intersect(era.versions, versions)).reverse();

export const eraOf = (version: Version): Era => ERAS.findLast(({ versions }) => versions.min <= version) as Era;
