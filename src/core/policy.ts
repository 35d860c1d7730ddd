// What a team asks of its rollouts, as written in rollout-replay.config.yaml.
import type { Cause, Outcome, Severity } from './report.js';

export const DEFAULT_THRESHOLDS = {
  // stalled. A pod may take minutes to start, and a person a day.
  moveWaitSeconds: 60,
  podsWaitSeconds: 900,
  routerWaitSeconds: 900,
  errorWaitSeconds: 900,
  analysisWaitSeconds: 86_400,
  personWaitSeconds: 86_400,
  /** A controller acts within milliseconds, so a move that is still due this long before the record ends is a stall. */
  stillDueSeconds: 4,
  /** So many writes that go back to an earlier value, with nothing changing outside, make a loop. */
  loopWrites: 10,
  /** So many syncs that write nothing, at this rate or more, make one too. */
  idleSyncs: 200,
  idleSyncsPerSecond: 2,
  /** A loop is over once it has been quiet this long. */
  loopQuietSeconds: 30,
  /** How long past its deadline a ReplicaSet may keep its pods. */
  surplusGraceSeconds: 60,
  /** Few requests can have met a gap in capacity that is shorter than this. */
  trafficBlipSeconds: 0.1,
  /** So many failed syncs in a row, with no success after them, are more than a retry. */
  failedSyncs: 5,
  /** A streak that did end is still worth a warning if it held the workload up this long. */
  failureStreakSeconds: 300,
  /** A lease lasts 15 seconds, and a new pod may take a while to be scheduled. */
  leaderlessSeconds: 60,
  /** A leader notices that it has lost the lease within this long. */
  handoverSeconds: 5,
  /** A blocker that holds this long stops `record --fail-fast`. A pull or a first start may fail once. */
  blockerSeconds: 30,
  /** An autoscaler takes minutes to add a node. */
  unschedulableSeconds: 300,
};

export type Thresholds = typeof DEFAULT_THRESHOLDS;

export type RuleLevel = Severity | 'off';
export type LevelByCause = Partial<Record<Cause | 'default', RuleLevel>>;

/** Seconds, or a text such as `1m30s`. */
export type Duration = number | string;

/** The part of a policy that may differ between workloads. */
export interface Terms {
  failOn?: Severity;
  rules?: Record<string, RuleLevel | LevelByCause>;
  thresholds?: Partial<Thresholds>;
  /** Pods, or a share of the replicas such as `90%`. Null, here and below, lifts what an earlier layer set. */
  minAvailable?: number | string | null;
  toleratedDip?: Duration | null;
  requireOutcome?: readonly Outcome[] | null;
  maxDuration?: Duration | null;
}

export interface Override extends Terms {
  workloads: readonly string[];
}

/** It matches the findings that fit all that it names. */
export interface Ignore {
  rule?: string;
  workload?: string;
  cause?: Cause;
  /** A finding's id. */
  finding?: string;
  reason: string;
  /** The last day on which it holds, in UTC. */
  expires?: string;
}

/** A query, in `sql` or in `file`, each of whose rows is a finding. */
export interface CustomRule {
  id: string;
  sql?: string;
  file?: string;
  severity?: Severity;
  /** For rows that have no column of that name. */
  message?: string;
  advice?: string;
}

export interface Policy extends Terms {
  requireWorkload?: readonly string[];
  /** Later ones win. */
  overrides?: readonly Override[];
  ignore?: readonly Ignore[];
  customRules?: readonly CustomRule[];
}

/** The terms that the rules need for one workload, with the defaults filled in. */
export interface RuleConfig extends Pick<Terms, 'minAvailable' | 'requireOutcome' | 'maxDuration'> {
  thresholds: Thresholds;
}
