// The built-in kinds that several controllers need, as `record` and `why` ask for them.
import { resource } from '../core/controller.js';

export const DEPLOYMENTS = resource('apps/v1', 'Deployment', 'deployments', 'workload');
export const PODS = resource('v1', 'Pod', 'pods', 'dependent');
export const REPLICA_SETS = resource('apps/v1', 'ReplicaSet', 'replicasets', 'dependent');
export const SERVICES = resource('v1', 'Service', 'services', 'dependent');
export const AUTOSCALERS = resource('autoscaling/v1', 'HorizontalPodAutoscaler', 'horizontalpodautoscalers', 'extra');

export const ROUTERS = [
  resource('networking.k8s.io/v1', 'Ingress', 'ingresses', 'extra'),
  resource('networking.istio.io/v1alpha3', 'VirtualService', 'virtualservices', 'extra'),
  resource('networking.istio.io/v1alpha3', 'DestinationRule', 'destinationrules', 'extra'),
  resource('gateway.networking.k8s.io/v1', 'HTTPRoute', 'httproutes', 'extra'),
  resource('traefik.io/v1alpha1', 'TraefikService', 'traefikservices', 'extra'),
];
