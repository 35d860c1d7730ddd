// How the releases of Argo Rollouts differ. The model asks for a behaviour, never for a version.
// The list in docs/releases.md is generated from this file.
import { type Range, intersect } from '../../../core/range.js';
import { type Release, releases } from '../../../core/release.js';

/** The newest release that the model was checked against. Later ones are replayed as this one. */
export const NEWEST_KNOWN = releases('1.10', '1.10').max;

interface Behaviour {
  /** The releases that have it. */
  ranges: readonly Range[];
  text: string;
  /** Upstream later removed it as a bug. */
  fault: boolean;
}

const design = (text: string, ...ranges: Range[]): Behaviour => ({ ranges, text, fault: false });
const fault = (text: string, ...ranges: Range[]): Behaviour => ({ ranges, text, fault: true });
const upTo = (last: string): Range => releases(null, last);
const from = (first: string): Range => releases(first);

export const BEHAVIOURS = {
  quarterUnavailable: design('`maxUnavailable` defaults to 25%, not to 0', from('1.0')),
  createsAtSize: design('A ReplicaSet is created at its computed size, not at 0', upTo('1.0.4')),
  createsFirst: design('The new ReplicaSet is created before anything else', from('1.8')),
  roundsBothUp: design('Both targets of a basic canary round up, and one more pod is allowed', upTo('1.1')),
  rebalances: design('After a scale-down, the sizes are kept between floor and ceiling', from('1.0.5')),
  retiresStable: design('Blue-green scales the stable ReplicaSet away before it moves `stableRS`', upTo('0.9.1')),
  newestOldFirst: design('The newest of the old ReplicaSets is scaled down first', from('1.0')),
  delaysRoutedScaleDown: design('A routed canary waits for `scaleDownDelaySeconds`', from('1.0')),
  delaysAbortScaleDown: design('An aborted revision waits for `abortScaleDownDelaySeconds`', from('1.1')),
  canaryDelayKeepsSize: design('A canary’s old ReplicaSet keeps its size while it waits', from('1.2')),
  sparesReferenced: design('A ReplicaSet that a Service or a weight refers to is kept', from('1.6.1')),
  scalingEventOnlyScales: design('A scaling event touches no Service, weight or analysis', from('1.2')),
  scalingEventKeepsStatus: design('A scaling event does not advance the update', from('1.6.1')),
  switchAwaitsAllPods: design('A Service switches once all its new pods are available', releases('1.2', '1.3.1')),
  switchAwaitsOnePod: design('A Service switches once one of its new pods is available', from('1.3.2')),
  abortReturnsService: design('An abort points the canary Service at the stable revision', from('1.5')),
  subsetsAwaitPods: design('Istio subsets switch once the pods are available', from('1.8')),
  subsetWaitEndsSync: design('That wait ends the sync with an error', releases('1.8', '1.8.2'), from('1.9')),
  stepAwaitsStable: design('A step waits for the stable pods to be available', upTo('1.2')),
  routedStepAwaitsOld: design('A routed step waits for the old pods to go', upTo('1.6.0')),
  promoteFullKeepsWeight: design('A full promotion leaves the weight as it is', from('1.2')),
  lastWeightIsFull: design('After the last step, the canary gets all the traffic', from('1.2')),
  weightAwaitsStable: design('No weight is written until the stable pods can carry the rest', from('1.8.1')),
  abortWalksBack: design('An abort with dynamic scaling goes back down the steps', from('1.9')),

  knowsThreshold: design('`replicaProgressThreshold` is obeyed', from('1.9')),
  capsMinPods: design('`minPodsPerReplicaSet` is capped at the replicas', from('1.10')),

  shrinksBesideOld: fault('New and stable shrink while old ReplicaSets have pods', upTo('0.9.0')),
  countsDrainedAsAvailable: fault('Unready pods hold up the scale-down of their own ReplicaSet', upTo('0.9.0')),
  countsStableAtSize: fault('An abort counts on stable pods that are not ready', releases('0.9.1', '0.9.1')),
  setsOldToBudget: fault('An old ReplicaSet is set to the budget, not reduced by it', upTo('0.9')),
  addsCutToBudget: fault('The canary’s scale-down is added to the stable budget', upTo('0.10')),
  abortEmptiesPromoted: fault('Aborting a promoted routed canary scales it to 0', upTo('1.0')),
  abortsPromoted: fault('A promoted Rollout stays aborted', upTo('1.6.0')),
  sparesReferencedInBasic: fault('A basic canary keeps what its canary Service selects', releases('1.6.1', '1.6.5')),
  negativeWeight: fault('An abort with dynamic scaling can set a weight below 0', upTo('1.6')),
  deadlineRunsInDelay: fault('The progress deadline runs during the scale-down delay', upTo('1.6')),
  holdsActiveOnly: fault('Blue-green stops sizing the stable ReplicaSet once the Service has moved', upTo('1.7.1')),
  scalingEventSeesOld: fault('An old ReplicaSet keeps a scaling event going', upTo('1.7')),
  deadlineRunsInPause: fault('The progress deadline runs during a blue-green pause', releases('1.0.2', '1.7')),
  keepsHeaderRoute: fault('A header route stays when a new revision has no pod', upTo('1.7')),
  replacesInconclusive: fault('An analysis that ends inconclusive during a pause is started again', upTo('1.8.1')),
  anyPodHoldsSubsets: fault('Any unready pod holds up the subsets, even in an abort', releases('1.8', '1.8.2')),
  scalesAfterRestart: fault('A sync that restarts pods goes on to scale', upTo('1.8.2')),
  cancelsPrePromotion: fault('An unready preview pod cancels the analysis, which counts as passed', upTo('1.8.3')),
  stableCheckInPercent: fault(
    'The check that the stable pods can carry a weight ignores `maxTrafficWeight`',
    releases('1.8.1', '1.8'),
  ),
  promotesAtExactCount: fault('A canary with more pods than the replicas is never promoted', upTo('1.8')),
};

export type Behaviours = Record<keyof typeof BEHAVIOURS, boolean>;

/** A run of releases that the model cannot tell apart. */
export interface ReleaseRange {
  versions: Range;
  behaviours: Behaviours;
  /** The same without the faults: what these releases were meant to do. */
  intended: Behaviours;
}

function behavioursWhere(holds: (behaviour: Behaviour) => boolean): Behaviours {
  return Object.fromEntries(Object.entries(BEHAVIOURS).map(([name, each]) => [name, holds(each)])) as Behaviours;
}

const bounds = Object.values(BEHAVIOURS).flatMap(({ ranges }) => ranges.flatMap(({ min, max }) => [min, max + 1]));
const starts = [...new Set(bounds)].filter(Number.isFinite).sort((a, b) => a - b);

const RANGES: readonly ReleaseRange[] = starts.map((first, i) => {
  const isPresent = ({ ranges }: Behaviour): boolean => ranges.some(({ min, max }) => min <= first && first <= max);
  return {
    versions: { min: first, max: (starts[i + 1] ?? Infinity) - 1 },
    behaviours: behavioursWhere(isPresent),
    intended: behavioursWhere((behaviour) => !behaviour.fault && isPresent(behaviour)),
  };
});

/** Newest first. */
export const releaseRangesIn = (versions: Range): ReleaseRange[] =>
  RANGES.filter((range) => intersect(range.versions, versions)).reverse();

export const releaseRangeOf = (release: Release): ReleaseRange =>
  RANGES.findLast(({ versions }) => versions.min <= release) as ReleaseRange;
