import { rolloutReplayer } from './argo/replayer.js';
import { jobReplayer } from './job/replayer.js';
import type { Replayer } from './replayer.js';
import { timelineReplayer } from './timeline/replayer.js';

/** The kinds of workload. */
export const REPLAYERS: ReadonlyMap<string, Replayer<unknown>> = new Map<string, Replayer<unknown>>([
  ['Rollout', rolloutReplayer],
  ['Job', jobReplayer],
  ['Timeline', timelineReplayer],
]);
