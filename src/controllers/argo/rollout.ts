// A Rollout's spec and status under the API's own names, as far as replay reads them.
import type { JsonObject } from '../../core/json.js';
import type { Budget } from '../../kubernetes/budgets.js';
import type { Condition } from '../../kubernetes/conditions.js';

export interface CanaryScale {
  weight?: number;
  replicas?: number;
  matchTrafficWeight?: boolean;
}

/** One key is set.  */
export interface Step {
  setWeight?: number;
  pause?: { duration?: number | string };
  setCanaryScale?: CanaryScale;
  analysis?: JsonObject;
  experiment?: JsonObject;
  plugin?: JsonObject;
  /** With no `match` it removes the route. */
  setHeaderRoute?: { name?: string; match?: unknown[] };
  setMirrorRoute?: JsonObject;
}

interface CommonStrategy {
  maxUnavailable?: Budget;
  scaleDownDelaySeconds?: number;
  scaleDownDelayRevisionLimit?: number;
  abortScaleDownDelaySeconds?: number;
}

export interface CanaryStrategy extends CommonStrategy {
  maxSurge?: Budget;
  steps?: Step[];
  analysis?: JsonObject;
  stableService?: string;
  canaryService?: string;
  dynamicStableScale?: boolean;
  minPodsPerReplicaSet?: number;
  replicaProgressThreshold?: { type?: string; value?: number };
  pingPong?: { pingService?: string; pongService?: string };
  trafficRouting?: TrafficRouting;
}

export interface VirtualServiceRef {
  name: string;
  routes?: string[];
}

export interface TrafficRouting {
  maxTrafficWeight?: number;
  managedRoutes?: { name: string }[];
  nginx?: { stableIngress?: string; stableIngresses?: string[] };
  alb?: { ingress?: string; ingresses?: string[]; rootService?: string };
  traefik?: { weightedTraefikServiceName?: string };
  istio?: {
    virtualService?: VirtualServiceRef;
    virtualServices?: VirtualServiceRef[];
    destinationRule?: { name: string; canarySubsetName?: string; stableSubsetName?: string };
  };
  /** By the plug-in's name. */
  plugins?: JsonObject;
}

export interface BlueGreenStrategy extends CommonStrategy {
  activeService?: string;
  previewService?: string;
  previewReplicaCount?: number;
  autoPromotionEnabled?: boolean;
  autoPromotionSeconds?: number;
  prePromotionAnalysis?: JsonObject;
  postPromotionAnalysis?: JsonObject;
}

export interface RolloutSpec {
  replicas?: number;
  paused?: boolean;
  minReadySeconds?: number;
  progressDeadlineSeconds?: number;
  progressDeadlineAbort?: boolean;
  restartAt?: string;
  rollbackWindow?: { revisions?: number };
  workloadRef?: { kind?: string; name: string; scaleDown?: string };
  revisionHistoryLimit?: number;
  selector?: JsonObject;
  template?: JsonObject;
  strategy?: { canary?: CanaryStrategy; blueGreen?: BlueGreenStrategy };
}

export interface RunStatus {
  name?: string;
  status?: string;
  message?: string;
}

export interface WeightDestination {
  weight?: number;
  serviceName?: string;
  podTemplateHash?: string;
}

export interface RolloutStatus {
  replicas?: number;
  updatedReplicas?: number;
  readyReplicas?: number;
  availableReplicas?: number;
  HPAReplicas?: number;
  selector?: string;
  currentPodHash?: string;
  stableRS?: string;
  currentStepIndex?: number;
  currentStepHash?: string;
  observedGeneration?: string | number;
  workloadObservedGeneration?: string | number;
  abort?: boolean;
  abortedAt?: string;
  promoteFull?: boolean;
  controllerPause?: boolean;
  pauseConditions?: { reason?: string; startTime?: string }[];
  restartedAt?: string;
  phase?: string;
  message?: string;
  conditions?: Condition[];
  canary?: {
    stableRS?: string;
    currentExperiment?: string;
    stablePingPong?: string;
    currentStepAnalysisRunStatus?: RunStatus;
    currentBackgroundAnalysisRunStatus?: RunStatus;
    weights?: {
      canary?: WeightDestination;
      stable?: WeightDestination;
      additional?: WeightDestination[];
      verified?: boolean;
    };
  };
  blueGreen?: {
    activeSelector?: string;
    previewSelector?: string;
    scaleUpPreviewCheckPoint?: boolean;
    prePromotionAnalysisRunStatus?: RunStatus;
    postPromotionAnalysisRunStatus?: RunStatus;
  };
}
