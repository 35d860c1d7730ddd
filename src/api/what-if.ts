import { CONTROLLERS, controllerOf } from '../controllers/registry.js';
import { InputError } from '../core/errors.js';
import type { Frame } from '../core/frame.js';
import { parseVersion } from '../core/release.js';
import type { WhatIf } from '../core/simulation.js';
import { listed } from '../core/words.js';
import { parseSetting } from '../simulate/settings.js';
import { type Changes, simulable, whatIf } from '../simulate/what-if.js';
import { type Scope, framesDuring } from './common/scope.js';

export interface WhatIfOptions {
  /** A release of Argo Rollouts: `0.9.2`. */
  asVersion?: string;
  /** `maxUnavailable=0`. */
  set?: readonly string[];
}

/** Null if the options ask for no change. Apart from the simulation, so that a typing error is told before any reading. */
export function changesOf({ asVersion, set = [] }: WhatIfOptions): Changes | null {
  if (asVersion === undefined && !set.length) return null;
  const version = asVersion === undefined ? undefined : parseVersion(asVersion);
  if (version === null) throw new InputError(`"${asVersion}" is not a version of Argo Rollouts: write it as 1.9.1.`);
  return { version, settings: set.map(parseSetting) };
}

/** Runs the scope's stretch of a workload's history again, with the changes that the options ask for, if any. */
export function simulate(workload: string, frames: readonly Frame[], options: WhatIfOptions & Scope): WhatIf {
  const { closedLoop, releaseOption } = controllerOf(workload) ?? {};
  const changes = changesOf(options) ?? {};
  if (!closedLoop) {
    const kinds = CONTROLLERS.filter((controller) => controller.closedLoop).map(({ kind }) => `a ${kind}`);
    throw new InputError(`${workload} cannot be simulated: only ${listed(kinds)} can.`);
  }
  if (changes.version !== undefined && releaseOption !== 'argoVersion')
    throw new InputError(`${workload} is not run by Argo Rollouts: leave out --as-version.`);
  return whatIf(workload, closedLoop, simulable(framesDuring(frames, options)), changes);
}
