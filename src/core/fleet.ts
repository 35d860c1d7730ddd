// What the stored relations say of a whole fleet.
import type { Evidence, HealthStatus, Time, Verdict } from './report.js';

export interface Figures {
  deploys: number;
  /** The deploys that are known to have failed or not. */
  judged: number;
  failures: number;
  /** The failures that were put right. */
  restored: number;
  /** The median, over those. */
  restoreSeconds: number | null;
}

export const NO_FIGURES: Figures = { deploys: 0, judged: 0, failures: 0, restored: 0, restoreSeconds: null };

type CauseKind = 'fault' | 'blocker' | 'rule' | 'outcome';

/** A failed deploy, or an error at any time. An update is one incident, told by its worst finding. */
export interface Incident {
  cluster: string | null;
  /** Null for an error of the controller itself. */
  workload: string | null;
  /** Unique within the workload. */
  id: string;
  finding: string | null;
  /** An invariant broke. */
  error: boolean;
  revision: string | null;
  /** When the trouble began. */
  at: Time | null;
  /** The stretch of history that tells of it. `until` is null if it has not ended. */
  since: Time | null;
  until: Time | null;
  message: string | null;
  why: string | null;
  advice: string | null;
  /** Of its update, if that failed. */
  restore: { seconds: number | null } | null;
  evidence: Pick<Evidence, 'role' | 'time' | 'shows' | 'path' | 'line'>[];
}

/** Incidents, of which only the worst are at hand. */
export interface Incidents {
  count: number;
  worst: Incident[];
}

export interface Cause extends Incidents {
  kind: CauseKind;
  name: string;
  workloads: number;
}

export interface Week extends Figures {
  /** Its Monday, in UTC. */
  week: string;
  incidents: Incidents;
}

/** Down or degraded, or else stuck. */
export interface Unhealthy {
  health: HealthStatus;
  available: number | null;
  desired: number | null;
  lastSeen: Time | null;
  incident: Incident;
}

export interface Fleet {
  verdict: Verdict;
  workloads: number;
  /** The stretch that the figures cover. */
  from: Time | null;
  to: Time | null;
  lastRecord: Time | null;
  total: Figures;
  /** Only those in which something happened, oldest first. */
  weeks: Week[];
  clusters: (Figures & { cluster: string | null; workloads: number })[];
  /** Worst first. */
  unhealthy: Unhealthy[];
  /** A workload is among the worst only once for each cause. */
  incidents: Incidents;
  /** Commonest first. */
  causes: Cause[];
}
