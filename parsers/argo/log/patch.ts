import type { RolloutStatus } from '../../../src/controllers/argo/rollout.js';
import { isObject, nestsTooDeeply } from '../../../src/core/json.js';

type FieldType = 'number' | 'string' | 'boolean' | [FieldType] | { [key: string]: FieldType };

const RUN: FieldType = { name: 'string', status: 'string', message: 'string' };
const DESTINATION: FieldType = { weight: 'number', serviceName: 'string', podTemplateHash: 'string' };

// A schema library would do, but a patch is in one line of ten and a plain log should not pay for loading one.
const STATUS: FieldType = {
  replicas: 'number',
  updatedReplicas: 'number',
  readyReplicas: 'number',
  availableReplicas: 'number',
  currentPodHash: 'string',
  stableRS: 'string',
  currentStepIndex: 'number',
  currentStepHash: 'string',
  abort: 'boolean',
  abortedAt: 'string',
  phase: 'string',
  message: 'string',
  pauseConditions: [{ reason: 'string', startTime: 'string' }],
  conditions: [{ type: 'string', status: 'string', reason: 'string', message: 'string' }],
  canary: {
    stableRS: 'string',
    currentStepAnalysisRunStatus: RUN,
    currentBackgroundAnalysisRunStatus: RUN,
    weights: { canary: DESTINATION, stable: DESTINATION, additional: [DESTINATION] },
  },
  blueGreen: {
    activeSelector: 'string',
    previewSelector: 'string',
    prePromotionAnalysisRunStatus: RUN,
    postPromotionAnalysisRunStatus: RUN,
  },
};

/** Any key may be absent or null, and unknown keys are let through. */
function fits(value: unknown, shape: FieldType): boolean {
  if (typeof shape === 'string') return typeof value === shape;
  if (Array.isArray(shape)) return Array.isArray(value) && value.every((item) => fits(item, shape[0]));
  if (!isObject(value)) return false;
  for (const key in value) {
    const inner = Object.hasOwn(shape, key) ? shape[key] : undefined;
    const field = value[key];
    if (field !== null && (inner ? !fits(field, inner) : nestsTooDeeply(field))) return false;
  }
  return true;
}

/** The status in a logged merge patch; null if it is damaged. */
export function statusOfPatch(json: string): RolloutStatus | null {
  try {
    const patch: unknown = JSON.parse(json);
    const status = isObject(patch) ? (patch.status ?? {}) : null;
    return fits(status, STATUS) ? status : null;
  } catch {
    return null;
  }
}
