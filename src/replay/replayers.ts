import { rolloutReplayer } from './argo/replayer.js';
import { daemonSetReplayer } from './daemonset/replayer.js';
import { deploymentReplayer } from './deployment/replayer.js';
import { jobReplayer } from './job/replayer.js';
import type { Replayer } from './replayer.js';
import { statefulSetReplayer } from './statefulset/replayer.js';
import { timelineReplayer } from './timeline/replayer.js';

/** The kinds of workload. */
export const REPLAYERS: ReadonlyMap<string, Replayer<unknown>> = new Map<string, Replayer<unknown>>([
  ['Rollout', rolloutReplayer],
  ['Deployment', deploymentReplayer],
  ['StatefulSet', statefulSetReplayer],
  ['DaemonSet', daemonSetReplayer],
  ['Job', jobReplayer],
  ['Timeline', timelineReplayer],
]);
