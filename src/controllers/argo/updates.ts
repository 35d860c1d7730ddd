// Where one of a Rollout's updates ends and the next begins, and what is remembered of each.
import type { Action, Analysis, FrameEvent } from '../../core/events.js';
import { conditionOf } from '../../kubernetes/conditions.js';
import type { RolloutSnapshot } from './snapshot.js';
import { isFullyPromoted, stableHash } from './status.js';

export interface RolloutUpdate {
  key: string;
  template: string;
  kind: 'inherited' | 'first' | 'update' | 'retry' | 'rollback';
  /** The first sync of another release began it, though nobody had edited the Rollout. */
  afterUpgrade: boolean;
  /** It began at its last step. */
  skipped: boolean;
  /** Why a rollback needs no steps, pause or analysis: `rollbackWindow`, or a scale-down delay that had not run out. */
  fastTrack: 'window' | 'delay' | null;
  /** Its progress deadline passed. */
  timedOut: boolean;
  /** The latest abort or full promotion. */
  intervention: Pick<Action, 'action' | 'automatic' | 'actor'> | null;
  /** The latest error of a metric's provider. */
  providerError: string | null;
  /** The latest metric that failed, where the record has its value. */
  failedMetric: Pick<Analysis, 'metric' | 'value' | 'detail'> | null;
  lastProgress: string | null;
  /** It stands aborted, which the snapshot before does not tell where one kind of record takes over from another. */
  aborted: boolean;
  settled: boolean;
}

/** Notes on the update what a snapshot adds to it. */
function continued(
  update: RolloutUpdate,
  { status, stepCount, standing, withinWindow }: RolloutSnapshot,
  before: RolloutSnapshot | null,
  events: readonly FrameEvent[],
): RolloutUpdate {
  update.aborted = status.abort === true && !isFullyPromoted(status);
  for (const event of events) {
    if (event.type === 'analysis' && event.level === 'measurement' && event.phase === 'Error')
      update.providerError = event.detail;
    if (event.type === 'analysis' && event.phase === 'Failed' && event.value)
      update.failedMetric = { metric: event.metric, value: event.value, detail: event.detail };
    if (event.type !== 'action' || (event.action !== 'abort' && event.action !== 'promote-full')) continue;
    update.intervention = { action: event.action, automatic: event.automatic, actor: event.actor };
  }
  const progressing = conditionOf(status, 'Progressing');
  if (withinWindow) update.fastTrack = 'window';
  if (progressing?.reason === 'ProgressDeadlineExceeded' || standing?.state === 'timed-out') update.timedOut = true;
  else if (!status.abort && progressing?.status === 'True') update.timedOut = false;
  if (progressing?.status === 'True') update.lastProgress = progressing.lastUpdateTime ?? null;
  update.skipped ||=
    Boolean(stepCount) &&
    status.currentStepIndex === stepCount &&
    status.currentPodHash !== before?.status.currentPodHash;
  return update;
}

function kindOf(
  { status, template, inherited, withinWindow }: RolloutSnapshot,
  last: RolloutUpdate | null,
  revived: boolean,
  stable: readonly string[],
): RolloutUpdate['kind'] {
  if (!last && inherited) return 'inherited';
  // An audit log opens with the edit that begins an update, under the status of the revision before.
  const isPromotedAtOnce = !last && isFullyPromoted(status) && template === status.currentPodHash;
  if (stableHash(status) === undefined || isPromotedAtOnce) return 'first';
  if (revived) return 'retry';
  return withinWindow || stable.includes(template ?? '') ? 'rollback' : 'update';
}

/** `stable` are the templates that have been stable before. */
export function nextUpdate(
  last: RolloutUpdate | null,
  before: RolloutSnapshot | null,
  snapshot: RolloutSnapshot,
  events: readonly FrameEvent[],
  stable: readonly string[],
): RolloutUpdate | null {
  const { template, status, at, versions } = snapshot;
  if (template === null) return snapshot.sourceBoundary ? null : last;
  const revived = last?.aborted === true && !status.abort && template === last.template;
  if (last && template === last.template && !revived)
    return last.settled || (status === before?.status && !events.length && !snapshot.withinWindow)
      ? last
      : continued(last, snapshot, before, events);

  const kind = kindOf(snapshot, last, revived, stable);
  const unedited = before?.status.observedGeneration === status.observedGeneration;
  const afterUpgrade = kind === 'update' && before !== null && versions.min > before.versions.max && unedited;
  const isDelayed =
    snapshot.strategy === 'blue-green' &&
    before?.replicaSets.some(({ hash, size, scaleDownAt }) => hash === template && size > 0 && scaleDownAt !== null);
  const key = `${template}@${at ?? snapshot.revision}${revived ? '+' : ''}`;
  const blank: RolloutUpdate = {
    key,
    template,
    kind,
    afterUpgrade,
    skipped: false,
    fastTrack: isDelayed ? 'delay' : null,
    timedOut: false,
    intervention: null,
    providerError: null,
    failedMetric: null,
    lastProgress: null,
    aborted: false,
    settled: false,
  };
  return continued(blank, snapshot, before, events);
}
