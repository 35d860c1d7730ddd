import type { RolloutSpec, Step } from '../rollout.js';
import { type Budgets, resolveBudgets } from '../../../kubernetes/budgets.js';
import type { Behaviours } from './releases.js';

export type RolloutStrategy = 'canary' | 'routed-canary' | 'blue-green';

/** The parts of a Rollout's spec that decisions depend on, with defaults filled in and budgets in pods. */
export interface ResolvedSpec extends Budgets {
  strategy: RolloutStrategy;
  replicas: number;
  paused: boolean;
  steps: readonly Step[];
  /** The weight that stands for all traffic. */
  fullWeight: number;
  dynamicStableScale: boolean;
  minPods: number;
  previewReplicas: number | null;
  /** An aborted revision keeps its pods for a while. */
  abortDelay: boolean;
  /** `abortScaleDownDelaySeconds: 0`: they are kept for good. */
  abortKeeps: boolean;
  /** A weight step may complete before all of its pods are available. */
  progressThreshold: boolean;
}

export const DEFAULT_SURGE = '25%';
export const defaultUnavailable = (behaviours: Behaviours): number | string =>
  behaviours.quarterUnavailable ? '25%' : 0;

export const strategyOf = ({ strategy }: RolloutSpec): RolloutStrategy =>
  strategy?.blueGreen ? 'blue-green' : strategy?.canary?.trafficRouting ? 'routed-canary' : 'canary';

export function resolveSpec(spec: RolloutSpec, behaviours: Behaviours): ResolvedSpec {
  const { canary, blueGreen } = spec.strategy ?? {};
  const { maxUnavailable = defaultUnavailable(behaviours), abortScaleDownDelaySeconds: delay } =
    blueGreen ?? canary ?? {};
  const replicas = spec.replicas ?? 1;
  const strategy = strategyOf(spec);
  const dynamicStableScale = canary?.dynamicStableScale ?? false;
  const mayDelay = behaviours.delaysAbortScaleDown && strategy !== 'canary';
  return {
    strategy,
    replicas,
    ...resolveBudgets(replicas, canary?.maxSurge ?? DEFAULT_SURGE, maxUnavailable),
    paused: spec.paused ?? false,
    steps: canary?.steps ?? [],
    fullWeight: canary?.trafficRouting?.maxTrafficWeight ?? 100,
    dynamicStableScale,
    minPods: canary?.minPodsPerReplicaSet ?? 0,
    previewReplicas: blueGreen?.previewReplicaCount ?? null,
    abortDelay: mayDelay && (delay === undefined ? !dynamicStableScale : delay > 0),
    abortKeeps: mayDelay && delay === 0,
    progressThreshold: canary?.replicaProgressThreshold !== undefined,
  };
}
