// A Canary under the API's own names, as far as replay reads it.
import type { JsonObject } from '../../core/json.js';
import type { Condition } from '../../kubernetes/conditions.js';
import type { WorkloadOf } from '../../kubernetes/objects.js';

export interface CanaryAnalysis {
  interval?: string;
  threshold?: number;
  maxWeight?: number;
  stepWeight?: number;
  stepWeights?: number[];
  stepWeightPromotion?: number;
  iterations?: number;
  match?: JsonObject[];
  primaryReadyThreshold?: number;
  canaryReadyThreshold?: number;
  metrics?: { name?: string }[];
  webhooks?: { name?: string; type?: string }[];
}

export interface CanarySpec {
  provider?: string;
  targetRef?: { kind?: string; name: string };
  autoscalerRef?: { name?: string };
  ingressRef?: { name?: string };
  service?: { name?: string };
  progressDeadlineSeconds?: number;
  skipAnalysis?: boolean;
  suspend?: boolean;
  analysis?: CanaryAnalysis;
}

export type CanaryPhase =
  | 'Initializing'
  | 'Initialized'
  | 'Waiting'
  | 'Progressing'
  | 'WaitingPromotion'
  | 'Promoting'
  | 'Finalising'
  | 'Succeeded'
  | 'Failed';

/** `canaryWeight` is left out: it is often not what the route has. */
export interface CanaryStatus {
  phase?: string;
  iterations?: number;
  failedChecks?: number;
  lastAppliedSpec?: string;
  trackedConfigs?: JsonObject;
  conditions?: Condition[];
}

export type Canary = WorkloadOf<'Canary', CanarySpec, CanaryStatus>;

declare module '../../kubernetes/objects.js' {
  interface ObjectKinds {
    Canary: Canary;
  }
}

/** The target, which is the canary, and Flagger's copy of it. */
export type Side = 'canary' | 'primary';
export const SIDES: readonly Side[] = ['canary', 'primary'];

export const isAtRest = (phase: CanaryPhase | null): boolean =>
  phase === 'Initialized' || phase === 'Succeeded' || phase === 'Failed';
export const isAnalysing = (phase: CanaryPhase | null): boolean =>
  phase === 'Progressing' || phase === 'WaitingPromotion';
export const isPromoting = (phase: CanaryPhase | null): boolean => phase === 'Promoting' || phase === 'Finalising';

/** The names of its webhooks of one type. */
export const hooksOf = (spec: CanarySpec | null, type: string): string[] =>
  (spec?.analysis?.webhooks ?? []).flatMap((hook) => ((hook.type || 'rollout') === type ? (hook.name ?? type) : []));
