// The kinds that select one of a Rollout's revisions.
import { z } from 'zod';
import type { DestinationRule, Meta, Service } from '../../src/kubernetes/objects.js';
import { hashIn, metadata } from '../kubernetes/metadata.js';
import { opaque, pick, text } from '../kubernetes/schema.js';
import { ROLLOUT_LABELS } from './rollout.js';

export const serviceBody = pick({ spec: pick({ selector: opaque }) }, { metadata });

export const serviceOf = ({ spec }: z.output<typeof serviceBody>, meta: Meta): Service => ({
  kind: 'Service',
  ...meta,
  hash: hashIn(spec?.selector, ROLLOUT_LABELS.hashLabel),
  selects: Object.entries(spec?.selector ?? {}).flatMap(([label, value]) =>
    label !== ROLLOUT_LABELS.hashLabel && typeof value === 'string' ? value : [],
  ),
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
