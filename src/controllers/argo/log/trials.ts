// Runs a test of the model under one assignment after another, without running it twice on what comes to the same.
import type { Sizes } from '../model/basic-canary.js';
import type { Behaviours } from '../model/releases.js';
import { wantedSizes } from '../model/sizes.js';
import type { ResolvedSpec } from '../model/spec.js';
import { type SyncContext, beginSync } from '../model/sync.js';
import type { SyncRead } from './states.js';

export type Test = (spec: ResolvedSpec, read: SyncRead) => boolean;

/** All that a basic canary's sync takes from the settings that are searched for, and how the test went. */
interface Trial extends Sizes {
  behaviours: Behaviours;
  replicas: number;
  /** Only old ReplicaSets are held to the budget directly. */
  maxUnavailable: number;
  passed: boolean;
}

/** More distinct ones come only of values that are soon ruled out. */
const REMEMBERED = 12;

/**
 * Budgets and weights reach a basic canary's sync only through the sizes that it wants, which are a little arithmetic.
 * So the many assignments that want the same sizes share one run of the model.
 */
export function trialsOf(test: Test, read: SyncRead): (spec: ResolvedSpec) => boolean {
  const trials: Trial[] = [];
  let sync: SyncContext | undefined;
  return (spec) => {
    if (spec.strategy !== 'canary') return test(spec, read);
    sync ??= beginSync(spec, read.state, read.now);
    const { behaviours, replicas } = spec;
    // Such a sync sizes its new ReplicaSet twice.
    if (!sync.newRS && behaviours.createsAtSize) return test(spec, read);
    const sizes = wantedSizes(sync, undefined);
    const maxUnavailable = sync.old.length ? spec.maxUnavailable : 0;
    for (const trial of trials) {
      const isSame =
        trial.new === sizes.new && trial.stable === sizes.stable && trial.maxUnavailable === maxUnavailable;
      if (isSame && trial.replicas === replicas && trial.behaviours === behaviours) return trial.passed;
    }
    const passed = test(spec, read);
    if (trials.length >= REMEMBERED) trials.shift();
    trials.push({ new: sizes.new, stable: sizes.stable, behaviours, replicas, maxUnavailable, passed });
    return passed;
  };
}
