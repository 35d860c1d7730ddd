import { InputError } from '../../core/errors.js';
import { parseVersion } from '../../core/release.js';
import { resolveBudgets } from '../../kubernetes/budgets.js';
import { nextSizes } from './model/basic-canary.js';
import { releaseRangeOf } from './model/releases.js';

export interface CanaryInput {
  /** Of Argo Rollouts, such as `1.9.1`. */
  version: string;
  replicas: number;
  weight: number;
  /** A count of pods, or a percentage such as `25%`. */
  maxSurge: number | string;
  maxUnavailable: number | string;
  new: { size: number; available: number };
  stable: { size: number; available: number };
  /** All other ReplicaSets together. */
  old?: { size: number; available: number };
}

/** The sizes that this version's basic canary wants next. */
export function canarySizes(input: CanaryInput): { new: number; stable: number } {
  const { replicas, weight, maxSurge, maxUnavailable } = input;
  const version = parseVersion(input.version);
  if (version === null)
    throw new InputError(`"${input.version}" is not a version of Argo Rollouts: write it as 1.9.1.`);
  const share = { replicas, weight, ...resolveBudgets(replicas, maxSurge, maxUnavailable) };
  return nextSizes(share, input.new, input.stable, input.old?.size ?? 0, releaseRangeOf(version).behaviours);
}
