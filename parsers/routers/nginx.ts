import { z } from 'zod';
import type { RouterRule } from '../../src/kubernetes/objects.js';
import { metadata, numberAnnotated } from '../kubernetes/metadata.js';
import { pick, text } from '../kubernetes/schema.js';
import { backendOf, ruleOf } from './rule.js';

/** Before `networking.k8s.io/v1` it had `serviceName`. */
const backend = pick({ serviceName: text, service: pick({ name: text }) });

export const ingressBody = pick(
  { spec: pick({ rules: z.array(pick({ http: pick({ paths: z.array(pick({ backend })) }) })) }) },
  { metadata },
);

/** A canary Ingress names only the canary. The rest of the traffic goes to the Ingress that it shadows. */
export function nginxRules({ metadata, spec }: z.output<typeof ingressBody>): RouterRule[] {
  // The prefix of nginx's annotations is a setting.
  const keys = Object.keys(metadata.annotations ?? {});
  const annotated = (name: string): number | null =>
    numberAnnotated(metadata, keys.find((key) => key.endsWith(`/${name}`)) ?? '');
  const weight = annotated('canary-weight');
  if (weight === null) return [];

  const services = (spec?.rules ?? [])
    .flatMap(({ http }) => http?.paths ?? [])
    .flatMap(({ backend }) => backend?.service?.name ?? backend?.serviceName ?? []);
  const to = (share: number): RouterRule['backends'] =>
    [...new Set(services)].map((service) => backendOf(service, share));
  const weighted = {
    name: null,
    byHeader: false,
    backends: to(weight),
    total: annotated('canary-weight-total') ?? 100,
  };
  const matches = keys.some((key) => /\/canary-by-(header|cookie)$/.test(key));
  return matches ? [weighted, ruleOf('match', true, to(100))] : [weighted];
}
