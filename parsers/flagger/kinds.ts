import { z } from 'zod';
import { defineKind, itself, workloadOf } from '../kubernetes/kind.js';
import { metadata } from '../kubernetes/metadata.js';
import { conditions, count, flag, opaque, pick, text } from '../kubernetes/schema.js';

const named = pick({ name: text });

const analysis = pick({
  interval: text,
  threshold: count,
  maxWeight: count,
  stepWeight: count,
  stepWeights: z.array(count),
  stepWeightPromotion: count,
  iterations: count,
  match: z.array(opaque),
  primaryReadyThreshold: count,
  canaryReadyThreshold: count,
  metrics: z.array(named),
  webhooks: z.array(pick({ name: text, type: text })),
});

const spec = pick({
  provider: text,
  targetRef: pick({ kind: text }, { name: text }),
  autoscalerRef: named,
  ingressRef: named,
  service: named,
  progressDeadlineSeconds: count,
  skipAnalysis: flag,
  suspend: flag,
  analysis,
  // Its name before 1.0.
  canaryAnalysis: analysis,
});

const status = pick({
  phase: text,
  iterations: count,
  failedChecks: count,
  lastAppliedSpec: text,
  trackedConfigs: opaque,
  conditions,
});

export const FLAGGER_KINDS = {
  Canary: defineKind({
    isWorkload: true,
    groups: ['flagger.app'],
    resource: 'canaries',
    schema: pick({ spec, status }, { metadata }),
    read({ spec: { canaryAnalysis, ...rest } = {}, ...body }, meta) {
      return itself(workloadOf('Canary', { ...body, spec: { analysis: canaryAnalysis, ...rest } }, meta));
    },
  }),
};
