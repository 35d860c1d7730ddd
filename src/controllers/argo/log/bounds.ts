// What a fit says of the settings, and so of the floor and the ceiling.
import { type Known, NOT_KNOWN, type Settings } from '../../../core/frame.js';
import { type Range, spanOf } from '../../../core/range.js';
import { resolveBudgets } from '../../../kubernetes/budgets.js';
import type { Variable } from '../../../solver/max-csp.js';
import { defaultUnavailable } from '../model/spec.js';
import type { BlueGreenStrategy, RolloutSpec } from '../rollout.js';
import type { SyncState } from './estimate.js';
import { fittedSpec } from './fitted-spec.js';
import type { Hypothesis } from './hypotheses.js';

export interface SpecBounds {
  settings: Settings;
  floor: Range;
  likelyFloor: number;
  ceiling: Range | null;
  /** The manifest, or else the settings that fit best. */
  spec: RolloutSpec;
}

/** `stated`: some line gives maxUnavailable outright. */
export function boundsOf(
  view: SyncState,
  { spec, variables, fitted }: Hypothesis,
  stated: boolean,
  shown: BlueGreenStrategy,
): SpecBounds {
  const { interval, strategy } = view;
  const { surge, unavailable } = variables.budgets(view);
  const { behaviours } = variables.release(view).value;
  const tried = variables.replicas(view);
  const counts = fitted.allowed(tried);
  const unbounded = interval.replicas.max === Infinity && counts.at(-1) === tried.values.at(-1);
  const replicas = { min: Math.min(...counts), max: unbounded ? Infinity : Math.max(...counts) };

  const surges: number[] = [];
  const shortfalls: number[] = [];
  const floors: number[] = [];
  for (const count of counts) {
    for (const form of strategy === 'canary' ? fitted.allowed(surge) : [1]) {
      for (const budget of fitted.allowed(unavailable)) {
        const { maxSurge, maxUnavailable } = resolveBudgets(count, form, budget ?? defaultUnavailable(behaviours));
        // A surge as large as the replicas can never be used up, so it has no upper bound.
        surges.push(maxSurge, spec || maxSurge < count ? maxSurge : Infinity);
        shortfalls.push(maxUnavailable);
        floors.push(count - maxUnavailable);
      }
    }
  }
  function known({ min, max }: Range, unknown: Variable, written: unknown, evident = false): Known {
    if (spec) return { min, max, source: written === undefined ? 'default' : 'given' };
    return {
      min,
      max,
      source: evident || fitted.allowed(unknown).length < unknown.values.length ? 'inferred' : 'unknown',
    };
  }

  const { canary, blueGreen } = spec?.strategy ?? {};
  const inferred = replicas.min > 0 || !unbounded ? 'inferred' : 'unknown';
  const maxSurge = spanOf(surges);
  const floor = strategy === 'blue-green' ? replicas : spanOf(floors);
  const byDefault = replicas.min - resolveBudgets(replicas.min, 1, defaultUnavailable(behaviours)).maxUnavailable;
  return {
    settings: {
      replicas: {
        min: replicas.min,
        max: replicas.max,
        source: interval.given ? 'given' : inferred,
      },
      maxSurge: strategy === 'canary' ? known(maxSurge, surge, canary?.maxSurge) : NOT_KNOWN,
      maxUnavailable: known(spanOf(shortfalls), unavailable, (canary ?? blueGreen)?.maxUnavailable, stated),
    },
    floor,
    likelyFloor:
      byDefault >= floor.min && byDefault <= floor.max ? byDefault : Math.min(floor.max, Math.max(1, floor.min)),
    ceiling:
      strategy === 'canary'
        ? { min: replicas.min + maxSurge.min, max: replicas.max + maxSurge.max + Number(behaviours.roundsBothUp) }
        : null,
    spec: fittedSpec(view, variables, spec, behaviours, shown),
  };
}
