// Which update a Rollout is in, how it stands, and why.
import { waitSentence } from '../../core/describe.js';
import type { Frame, UpdateProgress, Wait } from '../../core/frame.js';
import type { Outcome } from '../../core/report.js';
import { plural, sentence } from '../../core/words.js';
import { NOT_TAKEN_UP } from '../../kubernetes/apps/updates.js';
import { conditionOf } from '../../kubernetes/conditions.js';
import { describeStep } from './explain-decision.js';
import type { RolloutSnapshot } from './snapshot.js';
import { isFullyPromoted, progressReason, recordedWeight, stableHash } from './status.js';
import type { RolloutUpdate } from './updates.js';

/** Whether the ReplicaSet that should carry the load has all its pods; true where the record cannot tell. */
function isCarried(
  { capacity, settings, status, strategy, standing }: RolloutSnapshot,
  hash: string | undefined,
): boolean {
  // Whose the pods are is then a guess, and only their sum is stated.
  if (standing?.state === 'promoted') return (status.availableReplicas ?? Infinity) >= settings.replicas.min;
  const carrier = capacity.groups.find(({ id }) => id === hash);
  if (strategy === 'blue-green' && status.blueGreen?.activeSelector !== hash) return false;
  if ((carrier?.available ?? capacity.available ?? Infinity) < settings.replicas.min) return false;
  return strategy === 'canary'
    ? capacity.groups.every((group) => group === carrier || !group.size)
    : !recordedWeight(status) || isFullyPromoted(status);
}

function abortReason(
  { status, standing }: RolloutSnapshot,
  { intervention, providerError, failedMetric, timedOut }: RolloutUpdate,
): string {
  if (intervention && !intervention.automatic) return `${intervention.actor ?? 'A person or a tool'} aborted it.`;
  const message = standing ? (standing.message ?? '') : (conditionOf(status, 'Progressing')?.message ?? '');
  const [, metric, what, count = '', limit] =
    /etric "(.{0,253}?)" assessed \w+ due to (\w+) \((\d+)\) > \w+ \((\d+)\)/.exec(message) ?? [];
  if (what === 'consecutiveErrors') {
    const error = providerError ?? /Error Message: (.*?)"?$/s.exec(message)?.[1];
    return sentence(
      `metric ${metric} could not be measured ${plural(Number(count), 'time')} in a row (limit ${limit}). No measurement was bad; its provider gave an error${error ? `: ${error}` : ''}`,
    );
  }
  if (metric) {
    const last = failedMetric?.metric === metric ? failedMetric : null;
    const measured = last ? ` It last measured ${last.value}${last.detail ? `; ${last.detail}` : ''}.` : '';
    return `Metric ${metric} failed ${plural(Number(count), 'measurement')} (limit ${limit}), so the controller aborted it.${measured}`;
  }
  if (timedOut || message.includes('timed out progressing'))
    return 'Its progress deadline passed, and progressDeadlineAbort is set.';
  const cause = message.replace(/^Rollout (is )?aborted( update to revision \d+)?(: )?/, '');
  return cause ? sentence(`the controller aborted it: ${cause}`) : 'It was aborted.';
}

function completionReason(
  { stepCount, strategy, decisions, template }: RolloutSnapshot,
  { kind, intervention, skipped, fastTrack }: RolloutUpdate,
): string {
  const isEmptied = decisions.some(({ seen }) => seen.kind === 'resize' && seen.target === template && seen.to === 0);
  if (kind === 'inherited') return `It is fully promoted${isEmptied ? ', and its ReplicaSet was scaled to 0' : ''}.`;
  if (kind === 'first') return 'A first deploy, which skips all steps and analyses.';
  if (fastTrack === 'window')
    return 'It went back to a revision within its rollback window, which skips the steps and analyses.';
  if (fastTrack === 'delay' && kind === 'rollback')
    return 'It went back to a revision whose scale-down delay had not run out, which skips the pause and analyses.';
  if (intervention?.action === 'promote-full')
    return `${intervention.actor ?? 'A person or a tool'} promoted it in full, which skips the remaining steps and analyses.`;
  if (kind === 'rollback') return `It went back to an earlier revision${skipped ? ', which skips the steps' : ''}.`;
  if (strategy === 'blue-green') return 'The active Service was switched to it.';
  return stepCount ? `It went through its ${plural(stepCount, 'step')}.` : 'It was fully promoted.';
}

function standingOf(
  snapshot: RolloutSnapshot,
  update: RolloutUpdate,
  wait: Wait | null,
): [Outcome, string, settled?: boolean] {
  const { status, template, standing } = snapshot;
  const said = standing?.state;
  const waiting = (): string => (wait ? ` ${waitSentence(wait)}` : '');
  if (said === 'deleted') return ['unknown', 'The Rollout was deleted.'];

  if (snapshot.unobserved && update.kind === 'inherited') return ['in-progress', NOT_TAKEN_UP.reason];
  if (snapshot.unobserved && !status.conditions && !status.currentPodHash)
    return ['in-progress', 'No controller has acted on this Rollout. Is Argo Rollouts running?'];
  const invalid = conditionOf(status, 'InvalidSpec');
  const current = status.currentPodHash === template;
  if ((status.abort && current) || said === 'aborted') {
    const restored = status.abortedAt !== undefined && isCarried(snapshot, stableHash(status));
    return ['aborted', abortReason(snapshot, update) + (restored ? '' : waiting()), restored];
  }
  if (invalid?.status === 'True' || said === 'invalid')
    return [
      'failed',
      sentence(`its spec is invalid: ${(standing?.message ?? invalid?.message)?.replace(/^.*?is invalid: /, '')}`),
    ];
  if (progressReason(status) === 'ProgressDeadlineExceeded' || said === 'timed-out') {
    const last = update.lastProgress ? `; its last progress was at ${update.lastProgress}` : '';
    return ['failed', `Its progress deadline passed${last}.${waiting()}`];
  }
  if (said === 'unseen' || said === 'unknown')
    return ['unknown', `The lines do not show how the update stands.${waiting()}`];
  const isPromoted = said === 'promoted' || (isFullyPromoted(status) && current && said !== 'paused');
  if (isPromoted && isCarried(snapshot, template ?? undefined)) {
    return [update.kind === 'rollback' ? 'rolled-back' : 'completed', completionReason(snapshot, update), true];
  }
  const underWay = update.kind === 'rollback' ? 'It is rolling back to an earlier revision.' : 'It is under way.';
  return [
    (standing ? said === 'paused' : status.pauseConditions?.length) || snapshot.paused ? 'paused' : 'in-progress',
    wait ? waitSentence(wait) : underWay,
  ];
}

export function conditionIn({ status, standing, paused, unobserved }: RolloutSnapshot): Frame['condition'] {
  if (unobserved) return 'progressing';
  const isInvalid = conditionOf(status, 'InvalidSpec')?.status === 'True' || standing?.state === 'invalid';
  if (status.abort || isInvalid || progressReason(status) === 'ProgressDeadlineExceeded' || status.phase === 'Degraded')
    return 'failed';
  if (paused) return 'paused';
  // Blue-green once had no stableRS, and the active revision stood for it.
  const isLegacy = !standing && stableHash(status) === undefined && status.currentPodHash !== undefined;
  return isLegacy && status.blueGreen?.activeSelector === status.currentPodHash ? 'steady' : null;
}

function stepOf({ status, steps, stepCount, strategy, template, standing }: RolloutSnapshot): UpdateProgress['step'] {
  if (standing && status.currentStepIndex === undefined) return undefined;
  const index = status.currentStepIndex ?? 0;
  if (
    strategy === 'blue-green' ||
    status.abort ||
    status.currentPodHash !== template ||
    isFullyPromoted(status) ||
    index >= (stepCount ?? Infinity)
  )
    return undefined;
  const step = steps[index];
  // A step that the record does not name may have set any weight.
  const weighing = steps
    .slice(0, index + 1)
    .findLastIndex((each) => each === undefined || each.setWeight !== undefined);
  const latest = weighing < 0 ? 0 : (steps[weighing]?.setWeight ?? null);
  const weight = index < steps.length ? latest : null;
  return {
    index,
    kind: step ? (Object.keys(step)[0] ?? 'route') : null,
    text: step ? describeStep(step) : null,
    weight,
  };
}

const BEGAN_AS: Record<RolloutUpdate['kind'], UpdateProgress['beganAs']> = {
  inherited: undefined,
  first: 'first-deploy',
  update: 'change',
  retry: 'retry',
  rollback: 'rollback',
};

export function progressOf(snapshot: RolloutSnapshot, update: RolloutUpdate, wait: Wait | null): UpdateProgress {
  const [outcome, why, settled = false] = standingOf(snapshot, update, wait);
  const reason = update.afterUpgrade
    ? `${why} It began straight after the controller was upgraded, which may have changed the template’s hash.`
    : why;
  const { revision, strategy, settings, status } = snapshot;
  const pauses = status.pauseConditions ?? [];
  const progress: UpdateProgress = {
    key: update.key,
    revision: revision === null ? null : String(revision),
    strategy,
    outcome,
    reason,
    halted: status.abort === true || pauses.some(({ reason }) => reason?.startsWith('Inconclusive')),
    settled,
    settings,
    beganAs: BEGAN_AS[update.kind],
    images: snapshot.images,
    active: snapshot.routing.active ?? snapshot.status.blueGreen?.activeSelector,
    step: settled ? undefined : stepOf(snapshot),
  };
  if (update.kind === 'inherited') progress.startedAt = null;
  return progress;
}
