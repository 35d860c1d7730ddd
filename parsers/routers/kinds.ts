// The kinds that share traffic between Services. A workload asks for those that its spec names.
import type { Meta, RouterKind, RouterRule } from '../../src/kubernetes/objects.js';
import { type OwnedObject, defineKind, itself } from '../kubernetes/kind.js';
import { albRules } from './alb.js';
import { gatewayRules, httpRouteBody } from './gateway.js';
import { istioRules, virtualServiceBody } from './istio.js';
import { ingressBody, nginxRules } from './nginx.js';
import { traefikRules, traefikServiceBody } from './traefik.js';

const router = (kind: RouterKind, meta: Meta, rules: RouterRule[]): OwnedObject | 'unrelated' =>
  rules.length ? itself({ kind, ...meta, rules }) : 'unrelated';

export const ROUTER_KINDS = {
  Ingress: defineKind({
    groups: ['networking.k8s.io', 'extensions'],
    resource: 'ingresses',
    schema: ingressBody,
    read: (body, meta) => router('Ingress', meta, [...albRules(body.metadata), ...nginxRules(body)]),
  }),
  VirtualService: defineKind({
    groups: ['networking.istio.io'],
    resource: 'virtualservices',
    schema: virtualServiceBody,
    read: (body, meta) => router('VirtualService', meta, istioRules(body)),
  }),
  HTTPRoute: defineKind({
    groups: ['gateway.networking.k8s.io'],
    resource: 'httproutes',
    schema: httpRouteBody,
    read: (body, meta) => router('HTTPRoute', meta, gatewayRules(body)),
  }),
  TraefikService: defineKind({
    groups: ['traefik.io', 'traefik.containo.us'],
    resource: 'traefikservices',
    schema: traefikServiceBody,
    read: (body, meta) => router('TraefikService', meta, traefikRules(body)),
  }),
};
