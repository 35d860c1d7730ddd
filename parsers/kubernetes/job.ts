import { z } from 'zod';
import type { JobSpec, JobStatus } from '../../src/kubernetes/objects.js';
import { conditions, count, flag, opaque, pick, text, whole } from './schema.js';

export const jobSpec: z.ZodType<JobSpec> = whole({
  parallelism: count,
  completions: count,
  completionMode: text,
  backoffLimit: count,
  backoffLimitPerIndex: count,
  maxFailedIndexes: count,
  activeDeadlineSeconds: z.number(),
  suspend: flag,
  managedBy: text,
  podReplacementPolicy: text,
  podFailurePolicy: opaque,
  successPolicy: opaque,
  selector: opaque,
  template: opaque,
});

export const jobStatus: z.ZodType<JobStatus> = pick({
  active: count,
  ready: count,
  terminating: count,
  succeeded: count,
  failed: count,
  startTime: text,
  completionTime: text,
  completedIndexes: text,
  failedIndexes: text,
  uncountedTerminatedPods: pick({ succeeded: z.array(text), failed: z.array(text) }),
  conditions,
});
