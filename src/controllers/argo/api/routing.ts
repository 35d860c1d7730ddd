// Where the router's own objects and the Services send a Rollout's traffic.
import { lookUp } from '../../../core/collections.js';
import type { ApiObject, Rollout } from '../../../kubernetes/objects.js';
import { subjectOf } from '../../../core/observation.js';
import type { RolloutSpec } from '../rollout.js';
import type { Routing } from '../snapshot.js';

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

export function selectorsOf({ strategy }: RolloutSpec, objects: Objects): Omit<Routing, 'weight'> {
  const { canary, blueGreen } = strategy ?? {};
  const rule = canary?.trafficRouting?.istio?.destinationRule;
  const subsets = objects.get(`DestinationRule/${rule?.name}`);
  if (subsets?.kind === 'DestinationRule')
    return {
      stable: lookUp(subsets.subsets, rule?.stableSubsetName ?? ''),
      canary: lookUp(subsets.subsets, rule?.canarySubsetName ?? ''),
    };
  const selected = (name: string | undefined): string | null | undefined => {
    const service = name === undefined ? undefined : objects.get(`Service/${name}`);
    return service?.kind === 'Service' ? service.hash : undefined;
  };
  return blueGreen
    ? { active: selected(blueGreen.activeService), preview: selected(blueGreen.previewService) }
    : { stable: selected(canary?.stableService), canary: selected(canary?.canaryService) };
}
