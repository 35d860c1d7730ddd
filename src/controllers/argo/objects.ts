// Argo's own kinds, cut down to what replay reads.
import type { Instant } from '../../core/time.js';
import type { Meta, WorkloadOf } from '../../kubernetes/objects.js';
import type { RolloutSpec, RolloutStatus } from './rollout.js';

export type Rollout = WorkloadOf<'Rollout', RolloutSpec, RolloutStatus>;

export interface Measurement {
  phase: string;
  value: string | null;
  message: string | null;
  finishedAt: Instant | null;
}

export interface AnalysisRun extends Meta {
  kind: 'AnalysisRun';
  phase: string;
  message: string | null;
  /** It was told to stop. */
  terminate: boolean;
  metrics: { name: string; phase: string; message: string | null; dryRun: boolean; measurements: Measurement[] }[];
}

export interface Experiment extends Meta {
  kind: 'Experiment';
  phase: string;
  message: string | null;
}

declare module '../../kubernetes/objects.js' {
  interface ObjectKinds {
    Rollout: Rollout;
    AnalysisRun: AnalysisRun;
    Experiment: Experiment;
  }
}
