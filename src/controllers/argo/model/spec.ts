import { type Budgets, resolveBudgets } from '../../../kubernetes/budgets.js';
import type { BlueGreenStrategy, RolloutSpec, Step } from '../rollout.js';
import type { Behaviours } from './releases.js';

export type RolloutStrategy = 'canary' | 'routed-canary' | 'blue-green';

/** A Rollout's spec as one release reads it: defaults filled in, and budgets in pods. */
export interface ResolvedSpec extends Budgets {
  behaviours: Behaviours;
  /** The hash of the pod template. Its ReplicaSet may not exist yet. */
  template: string;
  strategy: RolloutStrategy;
  replicas: number;
  paused: boolean;
  steps: readonly Step[];
  /** The weight that stands for all traffic. */
  fullWeight: number;
  dynamicStableScale: boolean;
  minPods: number;
  /** Traffic is routed by Istio subsets, not by two Services. */
  subsets: boolean;
  /** The step at which a background analysis starts; null if there is none. */
  backgroundFrom: number | null;
  /** The available pods, or their share, that will do in place of all. */
  progressThreshold: { percent: boolean; value: number } | null;
  /** The stable and the canary Service change roles at each promotion. */
  pingPong: boolean;
  previewReplicas: number | null;
  prePromotionAnalysis: boolean;
  postPromotionAnalysis: boolean;
  /** How long blue-green pauses before the switch: 0 for no pause, Infinity to wait for a person. */
  promotionSeconds: number;
  scaleDownDelaySeconds: number;
  /** How many old ReplicaSets may wait for that delay at once. */
  delayRevisionLimit: number;
  /** How long an aborted revision keeps its pods; null if it has no timer. */
  abortDelaySeconds: number | null;
  /** `abortScaleDownDelaySeconds: 0`: a size set by `setCanaryScale` outlasts an abort. */
  abortKeeps: boolean;
  /** In revisions; 0 if there is none. */
  rollbackWindow: number;
  deadlineSeconds: number;
  deadlineAborts: boolean;
}

export const DEFAULT_SURGE = '25%';
export const DEFAULT_DELAY_SECONDS = 30;
const DEFAULT_DEADLINE_SECONDS = 600;

export const defaultUnavailable = (behaviours: Behaviours): number | string =>
  behaviours.quarterUnavailable ? '25%' : 0;

export function strategyOf({ strategy }: RolloutSpec): RolloutStrategy {
  if (strategy?.blueGreen) return 'blue-green';
  return strategy?.canary?.trafficRouting ? 'routed-canary' : 'canary';
}

const promotionSeconds = ({ autoPromotionEnabled = true, autoPromotionSeconds = 0 }: BlueGreenStrategy = {}): number =>
  autoPromotionEnabled ? autoPromotionSeconds : Infinity;

export function resolveSpec(spec: RolloutSpec, template: string, behaviours: Behaviours): ResolvedSpec {
  const { canary, blueGreen } = spec.strategy ?? {};
  const common = blueGreen ?? canary ?? {};
  const replicas = spec.replicas ?? 1;
  const strategy = strategyOf(spec);
  const dynamicStableScale = canary?.dynamicStableScale ?? false;
  const unavailable = common.maxUnavailable ?? defaultUnavailable(behaviours);
  const { maxSurge, maxUnavailable } = resolveBudgets(replicas, canary?.maxSurge ?? DEFAULT_SURGE, unavailable);
  const threshold = canary?.replicaProgressThreshold;
  const mayDelayAbort = behaviours.delaysAbortScaleDown && strategy !== 'canary';
  // Dynamic scaling has a delay only if the spec sets one.
  const abortDelay = common.abortScaleDownDelaySeconds ?? (dynamicStableScale ? null : DEFAULT_DELAY_SECONDS);
  return {
    behaviours,
    template,
    strategy,
    replicas,
    maxSurge,
    maxUnavailable,
    paused: spec.paused ?? false,
    steps: canary?.steps ?? [],
    fullWeight: canary?.trafficRouting?.maxTrafficWeight ?? 100,
    dynamicStableScale,
    minPods: canary?.minPodsPerReplicaSet ?? 0,
    subsets: canary?.trafficRouting?.istio?.destinationRule !== undefined,
    backgroundFrom: canary?.analysis ? Number(canary.analysis.startingStep) || 0 : null,
    progressThreshold:
      threshold && behaviours.knowsThreshold
        ? { percent: threshold.type === 'Percent', value: threshold.value ?? 0 }
        : null,
    pingPong: canary?.pingPong !== undefined,
    previewReplicas: blueGreen?.previewReplicaCount ?? null,
    prePromotionAnalysis: blueGreen?.prePromotionAnalysis !== undefined,
    postPromotionAnalysis: blueGreen?.postPromotionAnalysis !== undefined,
    promotionSeconds: promotionSeconds(blueGreen),
    scaleDownDelaySeconds: common.scaleDownDelaySeconds ?? DEFAULT_DELAY_SECONDS,
    delayRevisionLimit: common.scaleDownDelayRevisionLimit ?? Infinity,
    abortDelaySeconds: mayDelayAbort && abortDelay ? abortDelay : null,
    abortKeeps: mayDelayAbort && abortDelay === 0,
    rollbackWindow: spec.rollbackWindow?.revisions ?? 0,
    deadlineSeconds: spec.progressDeadlineSeconds ?? DEFAULT_DEADLINE_SECONDS,
    deadlineAborts: spec.progressDeadlineAbort ?? false,
  };
}
