// What one line of the Argo Rollouts controller's log says. A ReplicaSet goes by its template hash.
import type { ProcessFact } from '../../../core/process.js';
import type { Range } from '../../../core/range.js';
import type { Instant } from '../../../core/time.js';
import type { RunRole } from '../model/state.js';
import type { RolloutStatus, Step } from '../rollout.js';

/** Lines that say one thing. */
export type Marker =
  | 'canary'
  | 'basic'
  | 'routed'
  | 'blue-green'
  | 'preview-unready'
  | 'scaling-event'
  | 'user-paused'
  | 'inconclusive'
  | 'new-is-stable'
  | 'new-is-complete'
  | 'no-steps-remain'
  | 'steps-changed'
  | 'steps-skipped'
  | 'weight-reached'
  | 'resized-stable'
  | 'resized-new'
  | 'resized-old'
  | 'pause-added'
  | 'paused'
  | 'pause-timed'
  | 'resumed'
  | 'is-aborted'
  | 'unpaused'
  | 'pause-waited'
  | 'promote-full'
  | 'fast-rollback'
  | 'rollback-window'
  | 'revision-limit'
  | 'auto-promotion'
  | 'unverified'
  | 'abort-discarded'
  | 'header-route'
  | 'routes-removed'
  | 'abort-delay'
  | 'timed-out'
  | 'pod-restarted'
  | 'status-hidden'
  | 'status-unchanged'
  | 'resent'
  | 'event-only'
  | 'deleted'
  | 'version';

export type SyncFact =
  | { type: 'sync-start'; clock: Instant | null; generation: number | null; resourceVersion: string | null }
  | { type: 'sync-end'; ms: number; resourceVersion: string | null }
  /** `late`: logged after the sync's closing line. The line that counts the retries has no text. */
  | { type: 'sync-error'; text: string; late: boolean; retries?: number }
  /** A merge patch: null deletes. */
  | { type: 'patch'; status: RolloutStatus; conditionsOnly: boolean }
  /** `detail` is the one name or value that the line gives, if it is worth telling. */
  | { type: 'marker'; marker: Marker; detail?: string }
  | { type: 'template'; hash: string; old: string | null }
  | { type: 'revision'; hash: string; revision: number }
  | { type: 'created'; hash: string; size: number | null; revision?: number }
  | { type: 'resized'; hash: string; from: number | null; to: number; up: boolean; revision: number | null }
  | { type: 'resizing'; hash: string }
  | { type: 'active'; hash: string }
  | { type: 'available'; hash: string; pods: number; awaited: number | null }
  | { type: 'referenced'; hash: string }
  | { type: 'deadline'; hash: string; change: 'set' | 'removed' | 'pending' | 'reached'; at: Instant | null }
  | { type: 'floor'; floor: number }
  | { type: 'restarting'; replicas: number; maxUnavailable: number; available: number | null }
  | { type: 'on-step'; index: number; count: number | null; step: Step }
  /** `index` is the one that comes next. */
  | { type: 'step-done'; index: number; count: number | null; step: Step | null }
  | { type: 'promoted'; hash: string; revision: number | null; why: string }
  | { type: 'aborted'; revision: number | null; cause: string | null }
  | { type: 'selector'; service: string; from: string | null; to: string }
  | { type: 'subsets'; canary: string | null; stable: string | null }
  | { type: 'switch-withheld'; why: string; service: string | null }
  | { type: 'weight'; to: number; router: boolean }
  | { type: 'run'; run: string; role: RunRole | null; phase: string | null }
  | { type: 'run-cancelled'; run: string }
  | { type: 'run-replaced'; run: string; phase: string };

/** From an AnalysisRun's own lines. */
export type AnalysisFact =
  | { type: 'run-synced'; clock: Instant | null }
  | { type: 'measured'; metric: string; phase: string; error: string | null }
  | { type: 'metric-ended'; metric: string; phase: string }
  | { type: 'run-ended'; phase: string };

export type ControllerFact = ProcessFact | { type: 'dry-run'; metric: string };

export type LogFact = (SyncFact | AnalysisFact | ControllerFact) & {
  /** The releases that write such a line. */
  versions?: Range;
  /** It is one copy of a Kubernetes Event: logged in place, or as an echo that another thread prints later. */
  copy?: 'in-place' | 'echo';
  /** It bears on the Rollout, and is no part of any of its syncs. */
  aside?: true;
};

declare module '../../../core/observation.js' {
  interface FactFamilies {
    argoLog: LogFact;
  }
}
