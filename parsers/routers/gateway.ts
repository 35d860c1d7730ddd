import { z } from 'zod';
import type { RouterRule } from '../../src/kubernetes/objects.js';
import { metadata } from '../kubernetes/metadata.js';
import { count, opaque, pick, text } from '../kubernetes/schema.js';
import { backendOf, ruleOf } from './rule.js';

const rule = pick({
  name: text,
  matches: z.array(pick({ headers: z.array(opaque) })),
  backendRefs: z.array(pick({ weight: count }, { name: text })),
});

export const httpRouteBody = pick({ spec: pick({ rules: z.array(rule) }) }, { metadata });

export const gatewayRules = ({ spec }: z.output<typeof httpRouteBody>): RouterRule[] =>
  (spec?.rules ?? []).map(({ name = null, matches = [], backendRefs = [] }) =>
    ruleOf(
      name,
      matches.length > 0 && matches.every(({ headers }) => headers?.length),
      backendRefs.map(({ name: service, weight = 1 }) => backendOf(service, weight)),
    ),
  );
