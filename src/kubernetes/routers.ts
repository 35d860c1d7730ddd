// Where a routing object sends a workload's traffic. That is the truth, whoever wrote it.
import type { Action } from '../core/events.js';
import type { Decision, Route } from '../core/frame.js';
import type { SourceRef } from '../core/record.js';
import type { Instant } from '../core/time.js';
import type { ApiObject, Backend, Router, RouterRule } from './objects.js';

export const isRouter = (object: ApiObject | null | undefined): object is ApiObject & Router =>
  Boolean(object && 'rules' in object);

/** These say where traffic goes, and have no status by which to date them. */
export const steersTraffic = (object: ApiObject): boolean =>
  isRouter(object) || object.kind === 'Service' || object.kind === 'DestinationRule';

/** The part of a routing object that one workload manages. A backend is a Service, or else a subset. */
export interface ManagedRoutes {
  canary: Partial<Backend>;
  stable: Partial<Backend>;
  /** The names of the rules that carry its weights. With none, any that leads to its backends. */
  weighted: readonly string[];
  /** The names of the rules that it adds and removes for headers and mirrors. */
  added: readonly string[];
}

const isAt =
  (wanted: Partial<Backend>) =>
  ({ service, subset }: Backend): boolean =>
    wanted.subset ? subset === wanted.subset : service === wanted.service;

/** The canary's part of the traffic, out of `full`. Undefined if the object does not route this workload. */
export function canaryWeightIn(
  { rules }: Router,
  { canary, stable, weighted, added }: ManagedRoutes,
  full = 100,
): number | undefined {
  const own = rules.filter(
    ({ name }) => name === null || (weighted.length ? weighted.includes(name) : !added.includes(name)),
  );
  const leadsTo = (rule: RouterRule, side: Partial<Backend>): boolean => rule.backends.some(isAt(side));
  const rule =
    own.find((each) => leadsTo(each, canary) && leadsTo(each, stable)) ??
    own.find((each) => !each.byHeader && (leadsTo(each, canary) || leadsTo(each, stable)));
  if (!rule) return undefined;
  const weight = rule.backends.find(isAt(canary))?.weight ?? 0;
  return rule.total > 0 ? (weight * full) / rule.total : 0;
}

/** The name of a rule that the workload has added, and that sends its requests to the canary alone. */
export function headerRouteIn({ rules }: Router, { canary, added }: ManagedRoutes): string | undefined {
  const rule = rules.find(
    ({ name, byHeader, backends }) =>
      byHeader &&
      (name === null ? added.length > 0 : added.includes(name)) &&
      backends.length > 0 &&
      backends.every(isAt(canary)),
  );
  return rule && (rule.name ?? added[0]);
}

/** Someone other than the workload's controller changes its weight. */
export const rerouting = (
  actor: string | null,
  { from, to }: Decision,
  ref: SourceRef,
  at: Instant | null,
): Action => ({
  type: 'action',
  action: 'reroute',
  automatic: false,
  actor,
  text: `${actor ?? 'someone'} changes the canary’s weight ${from ?? 0} → ${to}`,
  changes: [{ field: 'weight', from: String(from ?? 0), to: String(to) }],
  ref,
  at,
});

export const headerRouteOf = (name: string, { available }: Route): Route => ({
  name,
  share: 0,
  available,
  needed: 1,
  undersized: false,
  observed: true,
  byHeader: true,
});
