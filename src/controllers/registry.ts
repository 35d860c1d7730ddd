import type { WorkloadController } from '../core/controller.js';
import { partsOf } from '../core/observation.js';
import { rolloutController } from './argo/controller.js';
import { daemonSetController } from './daemonset/controller.js';
import { deploymentController } from './deployment/controller.js';
import { canaryController } from './flagger/controller.js';
import { jobController } from './job/controller.js';
import { statefulSetController } from './statefulset/controller.js';
import { timelineController } from './timeline/controller.js';

export const CONTROLLERS: readonly WorkloadController[] = [
  rolloutController,
  canaryController([deploymentController, daemonSetController]),
  deploymentController,
  statefulSetController,
  daemonSetController,
  jobController,
  timelineController,
];

const BY_KIND = new Map(CONTROLLERS.map((controller) => [controller.kind, controller]));

/** The controller of a subject, if that is of a workload's kind. */
export const controllerOf = (subject: string): WorkloadController | undefined => BY_KIND.get(partsOf(subject).kind);
