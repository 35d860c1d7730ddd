// The kinds through which a Rollout steers traffic.
import { z } from 'zod';
import type { JsonObject } from '../../src/core/json.js';
import type { DestinationRule, Ingress, Meta, Service, VirtualService } from '../../src/kubernetes/objects.js';
import { type Metadata, hashIn, metadata, numberAnnotated } from '../kubernetes/metadata.js';
import { count, opaque, pick, text } from '../kubernetes/schema.js';
import { ROLLOUT_LABELS } from './rollout.js';

export const serviceBody = pick({ spec: pick({ selector: opaque }) }, { metadata });

export const serviceOf = ({ spec }: z.output<typeof serviceBody>, meta: Meta): Service => ({
  kind: 'Service',
  ...meta,
  hash: hashIn(spec?.selector, ROLLOUT_LABELS.hashLabel),
});

const destination = pick({ weight: count, destination: pick({ host: text, subset: text }) });
const routes = z.array(pick({ name: text, route: z.array(destination) }));

export const virtualServiceBody = pick({ spec: pick({ http: routes, tls: routes, tcp: routes }) }, { metadata });

export const virtualServiceOf = (
  { spec: { http = [], tls = [], tcp = [] } = {} }: z.output<typeof virtualServiceBody>,
  meta: Meta,
): VirtualService => ({
  kind: 'VirtualService',
  ...meta,
  routes: [...http, ...tls, ...tcp].map(({ name = null, route = [] }) => ({
    name,
    destinations: route.map(({ weight = null, destination: { host = '', subset = null } = {} }) => ({
      host,
      subset,
      weight,
    })),
  })),
});

export const destinationRuleBody = pick(
  { spec: pick({ subsets: z.array(pick({ labels: opaque }, { name: text })) }) },
  { metadata },
);

export const destinationRuleOf = ({ spec }: z.output<typeof destinationRuleBody>, meta: Meta): DestinationRule => ({
  kind: 'DestinationRule',
  ...meta,
  subsets: Object.fromEntries(
    (spec?.subsets ?? []).map(({ name, labels }) => [name, hashIn(labels, ROLLOUT_LABELS.hashLabel)]),
  ),
});

/** Before `networking.k8s.io/v1` it had `serviceName`. */
const backend = pick({ serviceName: text, service: pick({ name: text }) });

export const ingressBody = pick(
  { spec: pick({ rules: z.array(pick({ http: pick({ paths: z.array(pick({ backend })) }) })) }) },
  { metadata },
);

const albAction = z.object({
  ForwardConfig: z.object({ TargetGroups: z.array(pick({ Weight: count }, { ServiceName: text })) }),
});

function jsonAnnotated<T>(annotations: JsonObject, name: string, schema: z.ZodType<T>): T | undefined {
  try {
    return name in annotations ? schema.parse(JSON.parse(String(annotations[name]))) : undefined;
  } catch {
    return undefined;
  }
}

const annotationsByRollout = z.record(text, z.array(text));

/** Each Rollout that shares an ALB Ingress, with an annotation that it manages. Early releases list them as text. */
function managedByRollouts({ annotations = {} }: Metadata): [rollout: string, annotation: string][] {
  const managed = jsonAnnotated(annotations, 'rollouts.argoproj.io/managed-alb-annotations', annotationsByRollout);
  if (managed)
    return Object.entries(managed).flatMap(([rollout, names]) =>
      names.map((name): [string, string] => [rollout, name]),
    );
  const listed = annotations['rollouts.argoproj.io/managed-alb-actions'];
  return (typeof listed === 'string' ? listed.split(',') : []).flatMap((pair): [string, string][] => {
    const [rollout, annotation] = pair.split(':');
    return rollout && annotation ? [[rollout, annotation]] : [];
  });
}

export const rolloutsOfIngress = (metadata: Metadata, { owner }: Meta): string[] =>
  owner?.kind === 'Rollout' ? [owner.name] : [...new Set(managedByRollouts(metadata).map(([rollout]) => rollout))];

export function ingressOf({ metadata, spec }: z.output<typeof ingressBody>, meta: Meta): Ingress {
  const { annotations = {} } = metadata;
  const alb = managedByRollouts(metadata)
    .flatMap(([, name]) => jsonAnnotated(annotations, name, albAction)?.ForwardConfig.TargetGroups ?? [])
    .map(({ ServiceName, Weight = 0 }): [string, number] => [ServiceName, Weight]);

  // The prefix of nginx's annotations is a setting.
  const weight = numberAnnotated(
    metadata,
    Object.keys(annotations).find((key) => key.endsWith('/canary-weight')) ?? '',
  );
  const nginx = (spec?.rules ?? [])
    .flatMap(({ http }) => http?.paths ?? [])
    .flatMap(({ backend }): [string, number][] => {
      const service = backend?.service?.name ?? backend?.serviceName;
      return service && weight !== null ? [[service, weight]] : [];
    });
  return { kind: 'Ingress', ...meta, weights: Object.fromEntries([...alb, ...nginx]) };
}
