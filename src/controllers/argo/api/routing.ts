// Where the router's own objects and the Services send a Rollout's traffic.
import { lookUp } from '../../../core/collections.js';
import { subjectOf } from '../../../core/observation.js';
import type { ApiObject } from '../../../kubernetes/objects.js';
import type { Selectors, ServiceRole } from '../model/state.js';
import type { Rollout } from '../objects.js';
import type { RolloutSpec } from '../rollout.js';

/** Istio's objects may be named as `name.namespace`. */
function subjectIn(kind: string, qualified: string, namespace: string): string {
  const [name = '', other = namespace] = qualified.split('.');
  return subjectOf(kind, other, name);
}

const virtualServicesOf = ({ strategy }: RolloutSpec): string[] => {
  const { virtualService, virtualServices = [] } = strategy?.canary?.trafficRouting?.istio ?? {};
  return [...(virtualService ? [virtualService] : []), ...virtualServices].map(({ name }) => name);
};

/** The objects that a Rollout's spec names and does not own. */
export function namedBy({ namespace, spec }: Rollout): string[] {
  const { canary, blueGreen } = spec.strategy ?? {};
  const services = [canary?.stableService, canary?.canaryService, blueGreen?.activeService, blueGreen?.previewService];
  const rule = canary?.trafficRouting?.istio?.destinationRule?.name;
  return [
    ...services.flatMap((name) => (name ? subjectOf('Service', namespace, name) : [])),
    ...virtualServicesOf(spec).map((name) => subjectIn('VirtualService', name, namespace)),
    ...(rule ? [subjectOf('DestinationRule', namespace, rule)] : []),
    ...(spec.workloadRef ? [subjectOf('Deployment', namespace, spec.workloadRef.name)] : []),
  ];
}

type Objects = ReadonlyMap<string, ApiObject>;

/** The canary's weight that one of the router's objects holds; undefined if it holds none for this Rollout. */
export function weightIn(object: ApiObject | null | undefined, spec: RolloutSpec): number | undefined {
  const { canaryService, trafficRouting } = spec.strategy?.canary ?? {};
  if (object?.kind === 'Ingress') return lookUp(object.weights, canaryService ?? '');
  if (object?.kind !== 'VirtualService') return undefined;
  const subset = trafficRouting?.istio?.destinationRule?.canarySubsetName;
  const isCanary = (destination: { host: string; subset: string | null }): boolean =>
    subset ? destination.subset === subset : destination.host.split('.')[0] === canaryService;
  // A header route sends all that it matches to the canary, and says nothing of the allocation.
  const route = object.routes.find(({ destinations }) => destinations.length > 1 && destinations.some(isCanary));
  return route && (route.destinations.find(isCanary)?.weight ?? 0);
}

/** The names of the Rollout's Services, or of the subsets of its DestinationRule. */
export function selectorNames(
  { strategy }: RolloutSpec,
  kind: 'Service' | 'DestinationRule',
): Partial<Record<ServiceRole, string>> {
  const { canary, blueGreen } = strategy ?? {};
  const rule = canary?.trafficRouting?.istio?.destinationRule;
  const names =
    kind === 'DestinationRule'
      ? { canary: rule?.canarySubsetName, stable: rule?.stableSubsetName }
      : {
          stable: canary?.stableService,
          canary: canary?.canaryService,
          active: blueGreen?.activeService,
          preview: blueGreen?.previewService,
        };
  return Object.fromEntries(Object.entries(names).filter(([, name]) => name !== undefined));
}

/** What the Service or subset of that name selects; undefined if the object is not it. */
export function selectedBy(object: ApiObject | null | undefined, name: string): string | null | undefined {
  if (object?.kind === 'DestinationRule') return lookUp(object.subsets, name);
  return object?.kind === 'Service' && object.name === name ? object.hash : undefined;
}

export function selectorsOf(spec: RolloutSpec, objects: Objects): Selectors {
  const rule = objects.get(`DestinationRule/${spec.strategy?.canary?.trafficRouting?.istio?.destinationRule?.name}`);
  const names = Object.entries(selectorNames(spec, rule ? 'DestinationRule' : 'Service'));
  return Object.fromEntries(
    names.map(([role, name]) => [role, selectedBy(rule ?? objects.get(`Service/${name}`), name)]),
  );
}

export const hasRouter = (objects: Objects, spec: RolloutSpec): boolean =>
  [...objects.values()].some((object) => weightIn(object, spec) !== undefined);
