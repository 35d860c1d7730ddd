import type { Replayer } from '../core/replayer.js';
import { rolloutReplayer } from './argo/controller.js';
import { daemonSetReplayer } from './daemonset/controller.js';
import { deploymentReplayer } from './deployment/controller.js';
import { jobReplayer } from './job/controller.js';
import { statefulSetReplayer } from './statefulset/controller.js';
import { timelineReplayer } from './timeline/controller.js';

/** The kinds of workload. */
export const REPLAYERS: ReadonlyMap<string, Replayer<unknown>> = new Map<string, Replayer<unknown>>([
  ['Rollout', rolloutReplayer],
  ['Deployment', deploymentReplayer],
  ['StatefulSet', statefulSetReplayer],
  ['DaemonSet', daemonSetReplayer],
  ['Job', jobReplayer],
  ['Timeline', timelineReplayer],
]);
