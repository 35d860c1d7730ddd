// The relations that are derived from the replay. Their rows are rebuilt from the records at will, but users' queries
// depend on their names and documented columns: add to them, and change nothing.
import { analyses, measurements } from './relations/analyses.js';
import { actions, decisions, specChanges, syncs } from './relations/events.js';
import { dips, evidence, findings } from './relations/findings.js';
import { availability, steps, traffic, waits } from './relations/intervals.js';
import type { Relation } from './relations/relation.js';
import { updates, workloads } from './relations/workloads.js';

export type { WorkloadResult, Relation } from './relations/relation.js';

export const DERIVED: readonly Relation[] = [
  workloads,
  updates,
  steps,
  waits,
  availability,
  traffic,
  syncs,
  decisions,
  analyses,
  measurements,
  actions,
  specChanges,
  findings,
  dips,
  evidence,
];
