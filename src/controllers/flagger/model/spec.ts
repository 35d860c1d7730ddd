import type { Strategy } from '../../../core/report.js';
import { parseDuration } from '../../../core/time.js';
import { type CanarySpec, type Side, hooksOf } from '../canary.js';
import type { GateKind } from '../facts.js';

/** A Canary's spec with the defaults filled in. */
export interface CanarySettings {
  /** Of the target. */
  template: string;
  strategy: 'weighted' | 'ab-testing' | 'blue-green';
  /** False for the provider `kubernetes`, whose canary gets no traffic. */
  routed: boolean;
  intervalSeconds: number;
  deadlineSeconds: number;
  threshold: number;
  stepWeight: number;
  stepWeights: readonly number[];
  maxWeight: number;
  stepWeightPromotion: number;
  iterations: number;
  readyThresholds: Record<Side, number>;
  skipAnalysis: boolean;
  suspend: boolean;
  /** What a tick asks before it advances, the first time and after that. */
  checks: { first: boolean; later: boolean };
  gates: readonly GateKind[];
  rollbackHook: boolean;
  /** From 1.44, a primary that does not become ready leaves the canary with all traffic. */
  keepsCanary: boolean;
}

const GATES: readonly GateKind[] = ['rollout', 'traffic-increase', 'promotion'];
const SHORTEST_INTERVAL_SECONDS = 10;

export function settingsOf(spec: CanarySpec, template: string): CanarySettings {
  const { analysis = {}, provider } = spec;
  const { stepWeights = [], match = [], metrics = [] } = analysis;
  const routed = provider !== 'kubernetes';
  const iterations = analysis.iterations || (routed ? 0 : 10);
  const iterated = routed && match.length ? 'ab-testing' : 'blue-green';
  return {
    template,
    strategy: iterations ? iterated : 'weighted',
    routed,
    intervalSeconds: Math.max(SHORTEST_INTERVAL_SECONDS, parseDuration(analysis.interval ?? '') ?? 60),
    deadlineSeconds: spec.progressDeadlineSeconds ?? 600,
    threshold: analysis.threshold || 1,
    stepWeight: analysis.stepWeight ?? 0,
    stepWeights,
    maxWeight: Math.min(100, stepWeights.at(-1) ?? (analysis.maxWeight || 100)),
    stepWeightPromotion: analysis.stepWeightPromotion || 100,
    iterations,
    readyThresholds: { canary: analysis.canaryReadyThreshold ?? 100, primary: analysis.primaryReadyThreshold ?? 100 },
    skipAnalysis: spec.skipAnalysis ?? false,
    suspend: spec.suspend ?? false,
    checks: {
      first: hooksOf(spec, 'pre-rollout').length > 0,
      later: metrics.length + hooksOf(spec, 'rollout').length > 0,
    },
    gates: GATES.filter((gate) => hooksOf(spec, `confirm-${gate}`).length),
    rollbackHook: hooksOf(spec, 'rollback').length > 0,
    keepsCanary: true,
  };
}

export const strategyOf = ({ strategy }: CanarySettings): Strategy =>
  strategy === 'blue-green' ? strategy : 'routed-canary';

/** The weight after one more step. A spec with no step never advances. */
export const nextWeight = ({ stepWeight, stepWeights }: CanarySettings, weight: number): number =>
  Math.min(100, stepWeight ? weight + stepWeight : (stepWeights.find((step) => step > weight) ?? weight));
