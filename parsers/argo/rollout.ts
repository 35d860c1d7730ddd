import { z } from 'zod';
import type { RolloutSpec, RolloutStatus } from '../../src/controllers/argo/rollout.js';
import { replicaSetLabels } from '../kubernetes/kind.js';
import { conditions, count, countOrText, flag, opaque, pick, text, whole } from '../kubernetes/schema.js';

const named = whole({}, { name: text });

const step = whole({
  setWeight: count,
  pause: whole({ duration: countOrText }),
  setCanaryScale: whole({ weight: count, replicas: count, matchTrafficWeight: flag }),
  analysis: opaque,
  experiment: opaque,
  plugin: opaque,
  setHeaderRoute: whole({ name: text, match: z.array(opaque) }),
});

const virtualService = whole({ routes: z.array(text) }, { name: text });

const commonStrategy = {
  maxUnavailable: countOrText,
  scaleDownDelaySeconds: count,
  scaleDownDelayRevisionLimit: count,
  abortScaleDownDelaySeconds: count,
};

const canary = whole({
  ...commonStrategy,
  maxSurge: countOrText,
  steps: z.array(step),
  analysis: opaque,
  stableService: text,
  canaryService: text,
  dynamicStableScale: flag,
  minPodsPerReplicaSet: count,
  replicaProgressThreshold: whole({ type: text, value: count }),
  pingPong: whole({ pingService: text, pongService: text }),
  trafficRouting: whole({
    maxTrafficWeight: count,
    managedRoutes: z.array(named),
    nginx: whole({ stableIngress: text, stableIngresses: z.array(text) }),
    alb: whole({ ingress: text, ingresses: z.array(text), rootService: text }),
    traefik: whole({ weightedTraefikServiceName: text }),
    plugins: opaque,
    istio: whole({
      virtualService,
      virtualServices: z.array(virtualService),
      destinationRule: whole({ canarySubsetName: text, stableSubsetName: text }, { name: text }),
    }),
  }),
});

const blueGreen = whole({
  ...commonStrategy,
  activeService: text,
  previewService: text,
  previewReplicaCount: count,
  autoPromotionEnabled: flag,
  autoPromotionSeconds: count,
  prePromotionAnalysis: opaque,
  postPromotionAnalysis: opaque,
});

export const rolloutSpec: z.ZodType<RolloutSpec> = whole({
  replicas: count,
  paused: flag,
  minReadySeconds: count,
  progressDeadlineSeconds: count,
  progressDeadlineAbort: flag,
  restartAt: text,
  rollbackWindow: whole({ revisions: count }),
  workloadRef: whole({ kind: text, scaleDown: text }, { name: text }),
  revisionHistoryLimit: count,
  selector: opaque,
  template: opaque,
  strategy: whole({ canary, blueGreen }),
});

const runStatus = pick({ name: text, status: text, message: text });
const destination = pick({ weight: count, serviceName: text, podTemplateHash: text });

export const rolloutStatus: z.ZodType<RolloutStatus> = pick({
  replicas: count,
  updatedReplicas: count,
  readyReplicas: count,
  availableReplicas: count,
  HPAReplicas: count,
  currentPodHash: text,
  stableRS: text,
  currentStepIndex: count,
  currentStepHash: text,
  observedGeneration: countOrText,
  workloadObservedGeneration: countOrText,
  abort: flag,
  abortedAt: text,
  promoteFull: flag,
  controllerPause: flag,
  pauseConditions: z.array(pick({ reason: text, startTime: text })),
  restartedAt: text,
  phase: text,
  message: text,
  conditions,
  canary: pick({
    stableRS: text,
    currentExperiment: text,
    stablePingPong: text,
    currentStepAnalysisRunStatus: runStatus,
    currentBackgroundAnalysisRunStatus: runStatus,
    weights: pick({ canary: destination, stable: destination, additional: z.array(destination), verified: flag }),
  }),
  blueGreen: pick({
    activeSelector: text,
    previewSelector: text,
    scaleUpPreviewCheckPoint: flag,
    prePromotionAnalysisRunStatus: runStatus,
    postPromotionAnalysisRunStatus: runStatus,
  }),
});

export const ROLLOUT_LABELS = replicaSetLabels('rollouts-pod-template-hash', 'rollout.argoproj.io');
