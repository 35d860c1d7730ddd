// Every field of a Rollout's spec that the model knows. One that is on neither list may change what a sync does.
import type { RolloutSpec } from '../rollout.js';

type Fields = Record<'spec' | 'canary' | 'blueGreen' | 'trafficRouting' | 'step', readonly string[]>;

const COMMON = ['maxUnavailable', 'scaleDownDelaySeconds', 'scaleDownDelayRevisionLimit', 'abortScaleDownDelaySeconds'];

/** `reconcile` reads these, or the state that they shape. */
const MODELLED: Fields = {
  spec: [
    'replicas',
    'template',
    'workloadRef',
    'strategy',
    'paused',
    'minReadySeconds',
    'restartAt',
    'rollbackWindow',
    'progressDeadlineSeconds',
    'progressDeadlineAbort',
  ],
  canary: [
    ...COMMON,
    'maxSurge',
    'steps',
    'analysis',
    'stableService',
    'canaryService',
    'pingPong',
    'trafficRouting',
    'dynamicStableScale',
    'minPodsPerReplicaSet',
    'replicaProgressThreshold',
  ],
  blueGreen: [
    ...COMMON,
    'activeService',
    'previewService',
    'previewReplicaCount',
    'autoPromotionEnabled',
    'autoPromotionSeconds',
    'prePromotionAnalysis',
    'postPromotionAnalysis',
  ],
  trafficRouting: ['maxTrafficWeight', 'istio'],
  step: [
    'setWeight',
    'pause',
    'setCanaryScale',
    'analysis',
    'experiment',
    'plugin',
    'setHeaderRoute',
    'setMirrorRoute',
  ],
};

/** These change no size, step, weight or selector. A router is told the same weight, whichever it is. */
const WITHOUT_EFFECT: Fields = {
  spec: ['selector', 'revisionHistoryLimit', 'analysis'],
  canary: ['antiAffinity', 'canaryMetadata', 'stableMetadata'],
  blueGreen: ['antiAffinity', 'activeMetadata', 'previewMetadata'],
  trafficRouting: ['managedRoutes', 'nginx', 'alb', 'traefik', 'plugins', 'smi', 'ambassador', 'appMesh', 'apisix'],
  step: [],
};

/** Their paths within the spec. */
export function unknownFields(spec: RolloutSpec): string[] {
  const { canary, blueGreen, ...strategies } = spec.strategy ?? {};
  const within = (part: keyof Fields, path: string, value: object | undefined): string[] =>
    Object.keys(value ?? {})
      .filter((key) => !MODELLED[part].includes(key) && !WITHOUT_EFFECT[part].includes(key))
      .map((key) => path + key);
  return [
    ...within('spec', '', spec),
    ...Object.keys(strategies).map((key) => `strategy.${key}`),
    ...within('canary', 'strategy.canary.', canary),
    ...within('blueGreen', 'strategy.blueGreen.', blueGreen),
    ...within('trafficRouting', 'strategy.canary.trafficRouting.', canary?.trafficRouting),
    ...(canary?.steps ?? []).flatMap((step, i) => within('step', `strategy.canary.steps[${i}].`, step)),
  ];
}
