import { autoscalerOverridden } from './autoscaler-overridden.js';
import { availabilityDip } from './availability-dip.js';
import { controllerError } from './controller-error.js';
import { downtime } from './downtime.js';
import { gateBypassed } from './gate-bypassed.js';
import { illegalTransition } from './illegal-transition.js';
import { inconsistentStatus } from './inconsistent-status.js';
import { modelDivergence } from './model-divergence.js';
import { policy } from './policy.js';
import { reconcileLoop } from './reconcile-loop.js';
import { recordGap } from './record-gap.js';
import type { Rule } from './rule.js';
import { stalled } from './stalled.js';
import { surgeExceeded } from './surge-exceeded.js';
import { surplusPods } from './surplus-pods.js';
import { trafficWithoutCapacity } from './traffic-without-capacity.js';
import { weightOverridden } from './weight-overridden.js';

export const RULES: readonly Rule[] = [
  availabilityDip,
  downtime,
  autoscalerOverridden,
  surgeExceeded,
  illegalTransition,
  gateBypassed,
  trafficWithoutCapacity,
  weightOverridden,
  stalled,
  reconcileLoop,
  inconsistentStatus,
  modelDivergence,
  surplusPods,
  controllerError,
  recordGap,
  policy,
];
