import { sum } from '../../src/core/collections.js';
import type { RouterRule } from '../../src/kubernetes/objects.js';

/** A rule whose weights are shares of their sum. */
export const ruleOf = (name: string | null, byHeader: boolean, backends: RouterRule['backends']): RouterRule => ({
  name,
  byHeader,
  backends,
  total: sum(backends, ({ weight }) => weight),
});

export const backendOf = (
  service: string,
  weight: number,
  subset: string | null = null,
): RouterRule['backends'][number] => ({ service, subset, weight });
