// Where a Canary's traffic goes.
import type { Route } from '../../core/frame.js';
import { subjectOf } from '../../core/observation.js';
import type { ApiObject } from '../../kubernetes/objects.js';
import { canaryWeightIn, isRouter } from '../../kubernetes/routers.js';
import type { CanarySpec, Side } from './canary.js';

/** Under A/B testing the weight is that of the matching requests, and the primary has all the others. */
export function routeOf(side: Side, weight: number, replicas: number, isMatched: boolean): Route {
  const primary = isMatched ? 100 : 100 - weight;
  const share = side === 'canary' ? weight : primary;
  const matching = isMatched && side === 'canary';
  const needed = matching ? Math.min(replicas, 1) : Math.ceil((replicas * share) / 100);
  return {
    name: side,
    share,
    available: null,
    needed,
    undersized: false,
    observed: true,
    ...(matching && { matching }),
  };
}

/** The Service that clients call. */
export const apexOf = (spec: CanarySpec | null, target: string): string => spec?.service?.name ?? target;

export function routingSubjects(spec: CanarySpec | null, namespace: string, target: string): string[] {
  const apex = apexOf(spec, target);
  return [
    ...['Service', 'VirtualService', 'HTTPRoute', 'TraefikService'].map((kind) => subjectOf(kind, namespace, apex)),
    subjectOf('Ingress', namespace, `${spec?.ingressRef?.name ?? apex}-canary`),
  ];
}

/** Undefined if no routing object is on record. */
export function weightIn(objects: Iterable<ApiObject>, apex: string): number | undefined {
  const managed = {
    canary: { service: `${apex}-canary` },
    stable: { service: `${apex}-primary` },
    weighted: [],
    added: [],
  };
  for (const object of objects) {
    if (!isRouter(object)) continue;
    // nginx keeps its weight at 0 while it matches on a header.
    if (object.kind === 'Ingress' && object.rules.some(({ byHeader }) => byHeader)) return 100;
    const weight = canaryWeightIn(object, managed);
    if (weight !== undefined) return weight;
  }
  return undefined;
}

export const hasReader = (provider: string): boolean => /^(istio|gatewayapi|nginx|traefik|kubernetes)/.test(provider);
