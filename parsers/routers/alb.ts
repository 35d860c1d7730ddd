import { z } from 'zod';
import type { RouterRule } from '../../src/kubernetes/objects.js';
import type { Metadata } from '../kubernetes/metadata.js';
import { count, pick, text } from '../kubernetes/schema.js';
import { backendOf, ruleOf } from './rule.js';

const forward = z.object({
  ForwardConfig: z.object({ TargetGroups: z.array(pick({ Weight: count }, { ServiceName: text })) }),
});

function targetsOf(action: unknown): RouterRule['backends'] {
  try {
    return forward
      .parse(JSON.parse(String(action)))
      .ForwardConfig.TargetGroups.map(({ ServiceName, Weight = 0 }) => backendOf(ServiceName, Weight));
  } catch {
    // A redirect or a fixed response, which leads to no Service.
    return [];
  }
}

/** Each action is an annotation of the Ingress, and another of the same name holds its conditions. */
export const albRules = ({ annotations = {} }: Metadata): RouterRule[] =>
  Object.entries(annotations).flatMap(([key, action]) => {
    const [, prefix, name] = /^(.*\/)actions\.([^/]+)$/.exec(key) ?? [];
    const backends = name ? targetsOf(action) : [];
    return name && backends.length ? ruleOf(name, `${prefix}conditions.${name}` in annotations, backends) : [];
  });
