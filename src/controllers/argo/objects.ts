// Argo's own kinds, cut down to what replay reads.
import type { Instant } from '../../core/time.js';
import type { Meta, WorkloadOf } from '../../kubernetes/objects.js';
import type { RolloutSpec, RolloutStatus } from './rollout.js';

export interface Rollout extends WorkloadOf<'Rollout', RolloutSpec, RolloutStatus> {
  /** The generation of the Deployment that `workloadRef` names. */
  workloadGeneration: number | null;
}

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
  metrics: {
    name: string;
    phase: string;
    message: string | null;
    dryRun: boolean;
    /** As a clause: `it must be result[0] >= 0.95`. */
    condition: string | null;
    measurements: Measurement[];
  }[];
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
