// The Rollout's status at each sync: the logged patches folded, and the writes that are never logged filled in.
import { type JsonObject, isObject, mergePatch } from '../../../core/json.js';
import type { RolloutStatus } from '../rollout.js';
import { isFullyPromoted, progressReason, stableHash } from '../status.js';
import { type Sync, lineOf, linesOf } from './syncs.js';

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

/** The fields that replay reads. Every status has them all, in this order, which keeps copying and reading them fast. */
const UNSHOWN: RolloutStatus = {
  replicas: undefined,
  updatedReplicas: undefined,
  availableReplicas: undefined,
  currentPodHash: undefined,
  stableRS: undefined,
  currentStepIndex: undefined,
  currentStepHash: undefined,
  observedGeneration: undefined,
  abort: undefined,
  abortedAt: undefined,
  promoteFull: undefined,
  controllerPause: undefined,
  pauseConditions: undefined,
  restartedAt: undefined,
  phase: undefined,
  message: undefined,
  conditions: undefined,
  canary: undefined,
  blueGreen: undefined,
};

/** A zero is written as null, and must stay apart from a counter that the log has not shown yet. */
const COUNTERS = new Set(['replicas', 'updatedReplicas', 'availableReplicas']);

function patched(status: RolloutStatus, patch: RolloutStatus): RolloutStatus {
  const merged: JsonObject = { ...status };
  for (const key in patch) {
    if (!Object.hasOwn(UNSHOWN, key)) continue;
    const value = (patch as JsonObject)[key];
    merged[key] = isObject(value) ? mergePatch(merged[key], value) : (value ?? (COUNTERS.has(key) ? 0 : undefined));
  }
  return merged;
}

/** A first deploy, whose counters are known to start at 0. */
export const BLANK = patched(UNSHOWN, { replicas: 0, updatedReplicas: 0, availableReplicas: 0 });

/** A patch is the difference from what the sync read, so what it leaves out shows what a user wrote. */
function userWrites(sync: Sync, last: RolloutStatus, patch: RolloutStatus, conditions: RolloutStatus): RolloutStatus {
  const writes: RolloutStatus = {};
  const reason = progressReason(patch);
  const resumed = progressReason(conditions);
  if (patch.abort === undefined) {
    if (!last.abort && (patch.abortedAt || (reason === 'RolloutAborted' && patch.abortedAt !== null)))
      writes.abort = true;
    if (
      last.abort &&
      !sync.markers.includes('abort-discarded') &&
      (patch.abortedAt === null || resumed === 'RolloutRetry')
    )
      writes.abort = false;
  }
  if (last.pauseConditions?.length && patch.pauseConditions === undefined) {
    const movedOn = patch.controllerPause === null || patch.phase === 'Progressing' || patch.phase === 'Healthy';
    const cutOver = patch.blueGreen?.activeSelector ?? patch.blueGreen?.scaleUpPreviewCheckPoint;
    if (movedOn || cutOver || resumed === 'RolloutResumed' || sync.markers.includes('unpaused'))
      writes.pauseConditions = undefined;
  }
  const done = lineOf(sync, 'step-done')?.fact.index;
  const index = lineOf(sync, 'on-step')?.fact.index ?? (done === undefined ? undefined : done - 1);
  const resetting = lineOf(sync, 'template') !== undefined || sync.markers.includes('steps-changed');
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
    (sync.markers.includes('promote-full') ||
      patch.promoteFull === null ||
      (jumped &&
        !patch.abortedAt &&
        !sync.markers.includes('steps-skipped') &&
        !sync.markers.includes('rollback-window')))
  )
    writes.promoteFull = true;
  return writes;
}

export const hidesStatus = ({ markers }: Sync): boolean =>
  markers.includes('status-hidden') || markers.includes('event-only');

/** Events hold no patch, nor does 0.9.0's log at level info, so other lines have to stand in for one. */
function patchFromLines(sync: Sync, template: string | null, last: RolloutStatus): RolloutStatus {
  const patch: Record<string, unknown> = {};
  const done = lineOf(sync, 'step-done');
  if (template !== last.currentPodHash)
    Object.assign(patch, { currentPodHash: template, currentStepIndex: 0, pauseConditions: null, abort: null });
  if (done) Object.assign(patch, { currentStepIndex: done.fact.index, pauseConditions: null, abort: null });
  if (sync.markers.includes('pause-added')) patch.pauseConditions = [{ reason: 'CanaryPauseStep' }];
  if (lineOf(sync, 'promoted') ?? sync.markers.includes('new-is-complete')) patch.stableRS = template;
  if (
    lineOf(sync, 'aborted') ??
    linesOf(sync, 'run').some(({ fact }) => fact.phase === 'Failed' || fact.phase === 'Error')
  )
    Object.assign(patch, { abort: true, abortedAt: 'unknown', currentStepIndex: 0 });
  return patch;
}

/** The sync's other lines tell what it decided. Its counters and conditions are unknown until they next change. */
function withLostPatch(sync: Sync, template: string | null, last: RolloutStatus): RolloutStatus {
  const status = patched(last, patchFromLines(sync, template, last));
  const index = lineOf(sync, 'step-done')?.fact.index;
  return {
    ...status,
    replicas: undefined,
    updatedReplicas: undefined,
    availableReplicas: undefined,
    conditions: undefined,
    phase: undefined,
    message: undefined,
    canary: lineOf(sync, 'weight') || status.abort ? { ...status.canary, weights: undefined } : status.canary,
    // A promotion or a return to the stable template jumps to the last step, whose number no line gives.
    currentStepIndex: index ?? (isFullyPromoted(status) ? undefined : status.currentStepIndex),
  };
}

export function foldStatuses(syncs: readonly Sync[], opening: InitialState): SyncStatus[] {
  let { template } = opening;
  let status = opening.status === BLANK ? BLANK : Object.assign({ ...UNSHOWN }, opening.status);
  let deleted = false;
  return syncs.map((sync) => {
    const patches = linesOf(sync, 'patch').map(({ fact }) => fact);
    const named = lineOf(sync, 'revision') ?? lineOf(sync, 'template') ?? lineOf(sync, 'created');
    const hidden = hidesStatus(sync) && !patches.length;
    const lost = sync.flaw?.kind === 'status';
    // The log has no uid. A Rollout that is made again shows as a new revision 1, or as a whole new status.
    const first =
      lineOf(sync, 'revision')?.fact.revision === 1 ||
      patches.some((patch) => Boolean(patch.status.selector && patch.status.currentStepHash));
    const remade = (named !== undefined && deleted) || (first && stableHash(status) !== undefined);
    if (remade) {
      status = BLANK;
      deleted = false;
    }
    deleted ||= sync.markers.includes('deleted');
    const main = patches.find(({ conditionsOnly }) => !conditionsOnly)?.status;
    template = named?.fact.hash ?? main?.currentPodHash ?? template;

    const writes = userWrites(
      sync,
      status,
      main ?? {},
      patches.find(({ conditionsOnly }) => conditionsOnly)?.status ?? {},
    );
    const read = Object.keys(writes).length ? patched(status, writes) : status;
    status = hidden
      ? { ...patched(read, patchFromLines(sync, template, read)), availableReplicas: undefined }
      : patches.reduce((sofar, patch) => patched(sofar, patch.status), read);
    if (lost) status = withLostPatch(sync, template, status);
    // Blue-green promotes only what is active, which a log that begins after the switch never shows.
    if (main?.stableRS && read.blueGreen?.activeSelector)
      status = { ...status, blueGreen: { ...status.blueGreen, activeSelector: main.stableRS } };
    const whole =
      !lost &&
      sync.end !== null &&
      !sync.error &&
      !sync.markers.includes('scaling-event') &&
      !sync.markers.includes('pod-restarted');
    return { sync, template, read, status, whole, remade };
  });
}
