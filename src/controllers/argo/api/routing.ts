// Where the routers and the Services send a Rollout's traffic.
import { lookUp } from '../../../core/collections.js';
import { isObject } from '../../../core/json.js';
import { subjectOf } from '../../../core/observation.js';
import type { ApiObject, Router, RouterKind } from '../../../kubernetes/objects.js';
import { type ManagedRoutes, canaryWeightIn, headerRouteIn, isRouter } from '../../../kubernetes/routers.js';
import type { ServiceRole } from '../model/state.js';
import type { Rollout } from '../objects.js';
import type { TrafficRouting, VirtualServiceRef } from '../rollout.js';
import type { Routing } from '../snapshot.js';

type Objects = ReadonlyMap<string, ApiObject>;
type Routed = Pick<Rollout, 'spec' | 'status'>;

const listOf = <T>(one: T | undefined, more: readonly T[] = []): T[] => [...(one ? [one] : []), ...more];

const virtualServicesOf = ({ istio }: TrafficRouting): VirtualServiceRef[] =>
  listOf(istio?.virtualService, istio?.virtualServices);

/** The routes of the Gateway API's plug-in, under whatever name it was installed. */
function httpRoutesOf({ plugins = {} }: TrafficRouting, namespace: string): string[] {
  return Object.values(plugins)
    .filter(isObject)
    .flatMap(({ httpRoute, httpRoutes, namespace: own }) => {
      const names = [
        httpRoute,
        ...(Array.isArray(httpRoutes) ? httpRoutes.filter(isObject).map(({ name }) => name) : []),
      ];
      return names.flatMap((name) =>
        typeof name === 'string' ? subjectOf('HTTPRoute', typeof own === 'string' ? own : namespace, name) : [],
      );
    });
}

/** The objects that a Rollout's spec names and does not own. */
export function namedBy({ namespace, name: rollout, spec }: Rollout): string[] {
  const { canary, blueGreen } = spec.strategy ?? {};
  const routing = canary?.trafficRouting ?? {};
  const { nginx, alb, traefik, istio } = routing;
  const named = (kind: string, names: readonly (string | undefined)[]): string[] =>
    names.filter((name): name is string => Boolean(name)).map((name) => subjectOf(kind, namespace, name));
  return [
    ...named('Service', [
      canary?.stableService,
      canary?.canaryService,
      canary?.pingPong?.pingService,
      canary?.pingPong?.pongService,
      blueGreen?.activeService,
      blueGreen?.previewService,
    ]),
    ...named(
      'Ingress',
      listOf(nginx?.stableIngress, nginx?.stableIngresses).map((stable) => `${rollout}-${stable}-canary`),
    ),
    ...named('Ingress', listOf(alb?.ingress, alb?.ingresses)),
    ...named('TraefikService', [traefik?.weightedTraefikServiceName]),
    ...httpRoutesOf(routing, namespace),
    // One in another namespace is named `name.namespace`.
    ...virtualServicesOf(routing).map(({ name }) =>
      subjectOf('VirtualService', name.split('.')[1] ?? namespace, name.replace(/\..*/s, '')),
    ),
    ...named('DestinationRule', [istio?.destinationRule?.name]),
    ...named('Deployment', [spec.workloadRef?.name]),
  ];
}

type SelectorNames = Partial<Record<ServiceRole, string>>;

/** The names of the Rollout's Services, or of the subsets of its DestinationRule. */
export function selectorNames(
  { spec: { strategy }, status }: Routed,
  kind: 'Service' | 'DestinationRule',
): SelectorNames {
  const { canary, blueGreen } = strategy ?? {};
  const rule = canary?.trafficRouting?.istio?.destinationRule;
  const { pingService, pongService } = canary?.pingPong ?? {};
  const isPingStable = status.canary?.stablePingPong === 'ping';
  const services = {
    stable: (isPingStable ? pingService : pongService) ?? canary?.stableService,
    canary: (isPingStable ? pongService : pingService) ?? canary?.canaryService,
    active: blueGreen?.activeService,
    preview: blueGreen?.previewService,
  };
  const all: SelectorNames =
    kind === 'Service' ? services : { canary: rule?.canarySubsetName, stable: rule?.stableSubsetName };
  const names: SelectorNames = {};
  for (const role of Object.keys(all) as ServiceRole[]) if (all[role] !== undefined) names[role] = all[role];
  return names;
}

function managedIn({ kind, name }: Router, rollout: Routed): ManagedRoutes {
  const { trafficRouting: routing = {}, stableService } = rollout.spec.strategy?.canary ?? {};
  const services = selectorNames(rollout, 'Service');
  const subsets = kind === 'VirtualService' ? selectorNames(rollout, 'DestinationRule') : {};
  const weighted: Partial<Record<RouterKind, string[]>> = {
    VirtualService: virtualServicesOf(routing).find((each) => each.name.split('.')[0] === name)?.routes,
    Ingress: listOf(routing.alb?.rootService ?? stableService),
  };
  return {
    canary: { service: services.canary, subset: subsets.canary },
    stable: { service: services.stable, subset: subsets.stable },
    weighted: weighted[kind] ?? [],
    added: routing.managedRoutes?.map((route) => route.name) ?? [],
  };
}

/** The canary's weight that a router holds; undefined if the object holds none for this Rollout. */
export const weightIn = (object: ApiObject | null | undefined, rollout: Routed): number | undefined =>
  isRouter(object)
    ? canaryWeightIn(
        object,
        managedIn(object, rollout),
        rollout.spec.strategy?.canary?.trafficRouting?.maxTrafficWeight,
      )
    : undefined;

/** What the Service or subset of that name selects; undefined if the object is not it. */
export function selectedBy(object: ApiObject | null | undefined, name: string): string | null | undefined {
  if (object?.kind === 'DestinationRule') return lookUp(object.subsets, name);
  return object?.kind === 'Service' && object.name === name ? object.hash : undefined;
}

/** Of several routers, which the controller writes one after another, the one of the key `latest` counts. */
export function routingOf(rollout: Routed, objects: Objects, latest: string | undefined): Routing {
  const routing = rollout.spec.strategy?.canary?.trafficRouting;
  const ruleName = routing?.istio?.destinationRule?.name;
  const rule = ruleName === undefined ? undefined : objects.get(`DestinationRule/${ruleName}`);
  const names = selectorNames(rollout, rule ? 'DestinationRule' : 'Service');
  const found: Routing = {};
  for (const [role, name] of Object.entries(names))
    found[role as ServiceRole] = selectedBy(rule ?? objects.get(`Service/${name}`), name);
  const router = routing && (objects.get(latest ?? '') ?? [...objects.values()].find(isRouter));
  if (isRouter(router)) {
    found.weight = weightIn(router, rollout);
    found.headerRoute = headerRouteIn(router, managedIn(router, rollout));
  }
  return found;
}
