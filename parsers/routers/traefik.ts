import { z } from 'zod';
import type { RouterRule } from '../../src/kubernetes/objects.js';
import { metadata } from '../kubernetes/metadata.js';
import { count, pick, text } from '../kubernetes/schema.js';
import { backendOf, ruleOf } from './rule.js';

export const traefikServiceBody = pick(
  { spec: pick({ weighted: pick({ services: z.array(pick({ weight: count }, { name: text })) }) }) },
  { metadata },
);

export const traefikRules = ({ spec }: z.output<typeof traefikServiceBody>): RouterRule[] => [
  ruleOf(
    null,
    false,
    (spec?.weighted?.services ?? []).map(({ name, weight = 1 }) => backendOf(name, weight)),
  ),
];
