// The Rollout's status at each sync: the logged patches folded, and the writes that are never logged filled in.
import { type JsonObject, mergePatch } from '../../../core/json.js';
import type { RolloutStatus } from '../rollout.js';
import { UNNAMED } from '../snapshot.js';
import { isFullyPromoted, progressReason, stableHash } from '../status.js';
import { hasStatusLine } from './flaws.js';
import { type Sync, only, says } from './sync.js';

export interface SyncStatus {
  sync: Sync;
  /** The hash of the template that the sync worked on. */
  template: string | null;
  /** The last status that the log shows, with what users have written since. */
  read: RolloutStatus;
  /** After the sync's patches. Its counters are the sync's inputs, not its effects. */
  status: RolloutStatus;
  /** The sync computed a whole status, so that the counters and conditions are its own. */
  whole: boolean;
  /** It is the first sync of a new Rollout under the same name. */
  remade: boolean;
}

export interface InitialState {
  template: string | null;
  status: RolloutStatus;
}

/** A merge patch: null deletes. */
type StatusPatch = { [K in keyof RolloutStatus]: RolloutStatus[K] | null };

const field = <T>(was: T | undefined, value: T | null | undefined): T | undefined =>
  value === undefined ? was : (value ?? undefined);

/** A zero is written as null, and must stay apart from a counter that the log has not shown yet. */
const counter = (was: number | undefined, value: number | null | undefined): number | undefined =>
  value === undefined ? was : (value ?? 0);

const nested = <T extends object>(was: T | undefined, value: T | null | undefined): T | undefined =>
  value ? (mergePatch(was, value as JsonObject) as T) : field(was, value);

/** Only the fields that replay reads. Every status then has the same shape, which keeps reading it fast. */
const patched = (status: RolloutStatus, patch: StatusPatch): RolloutStatus => ({
  replicas: counter(status.replicas, patch.replicas),
  updatedReplicas: counter(status.updatedReplicas, patch.updatedReplicas),
  availableReplicas: counter(status.availableReplicas, patch.availableReplicas),
  currentPodHash: field(status.currentPodHash, patch.currentPodHash),
  stableRS: field(status.stableRS, patch.stableRS),
  currentStepIndex: field(status.currentStepIndex, patch.currentStepIndex),
  currentStepHash: field(status.currentStepHash, patch.currentStepHash),
  observedGeneration: field(status.observedGeneration, patch.observedGeneration),
  abort: field(status.abort, patch.abort),
  abortedAt: field(status.abortedAt, patch.abortedAt),
  promoteFull: field(status.promoteFull, patch.promoteFull),
  controllerPause: field(status.controllerPause, patch.controllerPause),
  pauseConditions: field(status.pauseConditions, patch.pauseConditions),
  restartedAt: field(status.restartedAt, patch.restartedAt),
  phase: field(status.phase, patch.phase),
  message: field(status.message, patch.message),
  conditions: field(status.conditions, patch.conditions),
  canary: nested(status.canary, patch.canary),
  blueGreen: nested(status.blueGreen, patch.blueGreen),
});

/** A first deploy, whose counters are known to start at 0. */
export const BLANK = patched({}, { replicas: 0, updatedReplicas: 0, availableReplicas: 0 });

/** A patch is the difference from what the sync read, so what it leaves out shows what a user wrote. */
function userWrites(sync: Sync, last: RolloutStatus, patch: RolloutStatus, conditions: RolloutStatus): StatusPatch {
  const writes: StatusPatch = {};
  const reason = progressReason(patch);
  const resumed = progressReason(conditions);
  if (patch.abort === undefined) {
    if (!last.abort && (patch.abortedAt || (reason === 'RolloutAborted' && patch.abortedAt !== null)))
      writes.abort = true;
    if (last.abort && !says(sync, 'abort-discarded') && (patch.abortedAt === null || resumed === 'RolloutRetry'))
      writes.abort = false;
  }
  if (last.pauseConditions?.length && patch.pauseConditions === undefined) {
    const movedOn = patch.controllerPause === null || patch.phase === 'Progressing' || patch.phase === 'Healthy';
    const cutOver = patch.blueGreen?.activeSelector ?? patch.blueGreen?.scaleUpPreviewCheckPoint;
    if (movedOn || cutOver || resumed === 'RolloutResumed' || says(sync, 'unpaused')) writes.pauseConditions = null;
  }
  const done = sync.stepDone?.fact.index;
  const index = sync.onStep?.fact.index ?? (done === undefined ? undefined : done - 1);
  const resetting = sync.template !== null || says(sync, 'steps-changed');
  if (index !== undefined && !resetting && index > (last.currentStepIndex ?? -1) && !last.abort)
    writes.currentStepIndex = index;

  // 0.10 has no line for a full promotion; its patch just jumps ahead.
  const jumped =
    !resetting &&
    done === undefined &&
    stableHash(last) &&
    (patch.currentStepIndex ?? 0) > (last.currentStepIndex ?? Infinity) &&
    !patch.stableRS &&
    !patch.canary?.stableRS;
  if (
    !last.promoteFull &&
    (says(sync, 'promote-full') ||
      patch.promoteFull === null ||
      (jumped && !patch.abortedAt && !says(sync, 'steps-skipped') && !says(sync, 'rollback-window')))
  )
    writes.promoteFull = true;
  return writes;
}

export const hidesStatus = (sync: Sync): boolean => says(sync, 'status-hidden') || says(sync, 'event-only');

/** Events hold no patch, nor does 0.9.0's log at level info, so other lines have to stand in for one. */
function patchFromLines(sync: Sync, template: string | null, last: RolloutStatus): RolloutStatus {
  const patch: Record<string, unknown> = {};
  const done = sync.stepDone;
  if (template !== last.currentPodHash)
    Object.assign(patch, { currentPodHash: template, currentStepIndex: 0, pauseConditions: null, abort: null });
  if (done) Object.assign(patch, { currentStepIndex: done.fact.index, pauseConditions: null, abort: null });
  if (says(sync, 'pause-added')) patch.pauseConditions = [{ reason: 'CanaryPauseStep' }];
  if (sync.promoted ?? says(sync, 'new-is-complete')) patch.stableRS = template;
  if (sync.aborted ?? only('run', sync.analyses).some(({ fact }) => fact.phase === 'Failed' || fact.phase === 'Error'))
    Object.assign(patch, { abort: true, abortedAt: 'unknown', currentStepIndex: 0 });
  return patch;
}

/** Later patches never name the Services again, so the names stay. An abort may move the weight without a line. */
function withLostWeights(sync: Sync, { canary, abort }: RolloutStatus): RolloutStatus['canary'] {
  const weight = sync.weights.at(-1)?.fact.to;
  if (weight === undefined) return abort ? { ...canary, weights: undefined } : canary;
  const was = canary?.weights;
  const weights = {
    canary: { serviceName: was?.canary?.serviceName, weight },
    stable: { serviceName: was?.stable?.serviceName },
  };
  return { ...canary, weights };
}

/** The sync's other lines tell what it decided. Its counters and conditions are unknown until they next change. */
function withLostPatch(sync: Sync, template: string | null, last: RolloutStatus): RolloutStatus {
  const status = patched(last, patchFromLines(sync, template, last));
  const index = sync.stepDone?.fact.index;
  return {
    ...status,
    replicas: undefined,
    updatedReplicas: undefined,
    availableReplicas: undefined,
    conditions: undefined,
    phase: undefined,
    message: undefined,
    canary: withLostWeights(sync, status),
    // A promotion or a return to the stable template jumps to the last step, whose number no line gives.
    currentStepIndex: index ?? (isFullyPromoted(status) ? undefined : status.currentStepIndex),
  };
}

export function foldStatuses(syncs: readonly Sync[], opening: InitialState): SyncStatus[] {
  let { template } = opening;
  let status = patched(opening.status, {});
  let deleted = false;
  return syncs.map((sync) => {
    const { patches } = sync;
    const named = sync.revision ?? sync.template ?? sync.created;
    const hidden = hidesStatus(sync) && !patches.length;
    const lost = sync.statusLost;
    // The log has no uid. A Rollout that is made again shows as a new revision 1, or as a whole new status.
    const first =
      sync.revision?.fact.revision === 1 ||
      patches.some(({ fact }) => Boolean(fact.status.selector && fact.status.currentStepHash));
    const remade = (named !== null && deleted) || (first && stableHash(status) !== undefined);
    if (remade) {
      status = BLANK;
      deleted = false;
    }
    deleted ||= says(sync, 'deleted');
    const main = patches.find(({ fact }) => !fact.conditionsOnly)?.fact.status;
    template = named?.fact.hash ?? main?.currentPodHash ?? template;

    const writes = userWrites(
      sync,
      status,
      main ?? {},
      patches.find(({ fact }) => fact.conditionsOnly)?.fact.status ?? {},
    );
    const read = Object.keys(writes).length ? patched(status, writes) : status;
    status = hidden
      ? { ...patched(read, patchFromLines(sync, template, read)), availableReplicas: undefined }
      : patches.reduce((sofar, { fact }) => patched(sofar, fact.status), read);
    // A status that is worked out names the template, so one that no patch changes had it already.
    if (status.currentPodHash === UNNAMED && template && hasStatusLine(sync))
      status = patched(status, { currentPodHash: template });
    if (lost) status = withLostPatch(sync, template, status);
    // Blue-green promotes only what is active, which a log that begins after the switch never shows.
    if (main?.stableRS && read.blueGreen?.activeSelector)
      status = { ...status, blueGreen: { ...status.blueGreen, activeSelector: main.stableRS } };
    const whole =
      !lost && sync.end !== null && !sync.error && !says(sync, 'scaling-event') && !says(sync, 'pod-restarted');
    return { sync, template, read, status, whole, remade };
  });
}
