// The report, as `check --format json` prints it. Programs depend on it: fields may be added, never changed.

export type Verdict = 'pass' | 'fail' | 'unknown';
export type Severity = 'error' | 'warning' | 'note';
export type Cause = 'controller' | 'configuration' | 'external' | 'unknown';
export type Strategy = 'canary' | 'routed-canary' | 'blue-green' | 'rolling' | 'recreate' | 'job';
export type Outcome =
  'completed' | 'aborted' | 'failed' | 'rolled-back' | 'superseded' | 'paused' | 'in-progress' | 'unknown';

/** RFC 3339 in UTC, with as many fraction digits as are known. */
export type Time = string;

export interface Report {
  formatVersion: 1;
  verdict: Verdict;
  inputs: Input[];
  workloads: Workload[];
  /** Those about no one workload. */
  findings: Finding[];
  /** Where the records name no workload: the last few things that the controller logged. */
  latest?: Omit<Evidence, 'role'>[];
}

export interface Input {
  /** As given. */
  path: string;
  lines: number;
  records: number;
  /** Not blank, and not understood; `skippedAt` has the first few. */
  skipped: number;
  skippedAt: { line: number; why: string }[];
  /** Records about other kinds of object, and reads. */
  unrelated: number;
  truncated: boolean;
}

export interface Workload {
  /** `Rollout/default/nginx`; kept if it is deleted and made again. */
  id: string;
  cluster: string | null;
  verdict: Verdict;
  /** How it stands when the record ends. */
  health: Health;
  /** The latest seen. */
  controller: Controller;
  /** What its available pods were counted from; null if nothing shows them. */
  availabilityFrom: 'pods' | 'replica-sets' | 'status' | 'log' | 'tasks' | null;
  /** The stretch that the records cover. */
  from: Time | null;
  to: Time | null;
  /** Oldest first. */
  updates: Update[];
  /** `status` counts pauses, aborts and promotions. */
  replay: Record<'resize' | 'step' | 'traffic' | 'status', Tally>;
  /** The last few things that happened to it. */
  latest: Omit<Evidence, 'role'>[];
  findings: Finding[];
  /** The other workloads that are part of it, as a Canary's two Deployments are. They are not reported by themselves. */
  parts?: string[];
  /** Only from `verify`. Null if its spec is refused, or its kind is not covered. */
  search?: Search | null;
}

/** What `verify` covered, and the worst that an update does there. */
export interface Search {
  strategy: Strategy;
  replicas: number;
  /** The counts that it was rescaled to, and whether an autoscaler's manifest gave them. */
  rescaledTo: number[];
  autoscaled: boolean;
  /** The bound on outside actions. */
  actions: number;
  states: number;
  /** False if it was cut short. */
  complete: boolean;
  /** Pods turned ready up to this many at a time. At 1 the search is exact. */
  batch: number;
  /** No release was given, so the newest was searched. */
  assumesNewest: boolean;
  /** With no pod lost from outside, and at `replicas`. */
  lowestAvailable: number;
  /** The largest sum of the sizes, with no rescale but an autoscaler's. Terminating pods come on top. */
  peakPods: number;
  /** The share of the traffic, in per cent, that a new revision can get before anything holds it. */
  exposure: number;
  /** What holds it then. Null if nothing does. */
  firstGate: string | null;
}

/** One of the steps in `facts.counterexample`. */
export interface CounterexampleStep {
  actor: 'user' | 'controller' | 'pod' | 'analysis';
  action: string;
  /** The controller’s own doing, or pods that turn ready. */
  routine: boolean;
  /** After it. */
  replicaSets: { name: string; size: number; available: number }[];
}

export type HealthStatus = 'healthy' | 'progressing' | 'suspended' | 'degraded' | 'down' | 'unknown';

export interface Health {
  status: HealthStatus;
  available: number | null;
  desired: number | null;
  blocker: Blocker | null;
}

/** It may gain members. */
export type BlockerReason =
  | 'image-pull'
  | 'crash-loop'
  | 'oom-killed'
  | 'readiness-probe'
  | 'liveness-probe'
  | 'container-config'
  | 'init-container'
  | 'volume-mount'
  | 'unschedulable'
  | 'quota'
  | 'admission-denied';

/** What keeps pods from being ready. */
export interface Blocker {
  reason: BlockerReason;
  /** The cluster's own words. */
  message: string;
  /** The revision that it holds, and how many of its pods. */
  revision: string | null;
  pods: number;
  /** One of those pods, and its container. Null if none could be created. */
  pod: string | null;
  container: string | null;
  exitCode: number | null;
  restarts: number | null;
  /** The kubectl command to run next. */
  command: string;
}

/** The versions are inclusive; null leaves that end open. */
export interface Controller {
  name: string;
  minVersion: string | null;
  maxVersion: string | null;
}

/** Decisions seen, by what the model says. */
export interface Tally {
  reproduced: number;
  diverged: number;
  undetermined: number;
}

export interface Update {
  revision: string | null;
  controller: Controller;
  strategy: Strategy | null;
  /** Null for a Job, and if it began before the record. */
  beganAs: 'first-deploy' | 'change' | 'retry' | 'rollback' | null;
  outcome: Outcome;
  /** Why it ended so, or what it is waiting for. */
  reason: string | null;
  /** What set it off, and who, where the record tells. */
  trigger: string | null;
  from: Time | null;
  to: Time | null;
  /** In pods, as the update began. */
  settings: Record<'replicas' | 'maxSurge' | 'maxUnavailable', Setting>;
  lowestAvailable: number | null;
}

/** `value` is null unless it is exact. */
export interface Setting {
  value: number | null;
  min: number;
  max: number | null;
  source: 'given' | 'inferred' | 'default' | 'unknown';
}

export interface Finding {
  /** Stable across runs: from the workload, rule and occasion. */
  id: string;
  rule: string;
  severity: Severity;
  cause: Cause;
  /** Index in `updates`; null at rest. */
  update: number | null;
  message: string;
  /** How it came about, where that is known. */
  why: string | null;
  advice: string | null;
  from: Time | null;
  to: Time | null;
  /** Still so when the record ends. */
  ongoing: boolean;
  facts: Record<string, unknown>;
  evidence: Evidence[];
  knownFault: KnownFault | null;
  /** The reason that the policy gives. */
  ignored: string | null;
}

export interface Evidence {
  path: string;
  /** Both count from 1. */
  line: number;
  record: number;
  role: 'trigger' | 'cause' | 'symptom';
  time: Time | null;
  /** What the line shows, in a few words. */
  shows: string;
}

export interface KnownFault {
  project: string;
  /** The number of the fix, or of the issue while there is none. */
  upstream: number;
  title: string;
  /** The affected releases, in words. */
  affects: string;
  fixedIn: string | null;
  url: string;
}
