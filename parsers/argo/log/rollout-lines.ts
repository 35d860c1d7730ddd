// The lines of a Rollout's sync that carry state, other than events.
import type { LogFact } from '../../../src/controllers/argo/log/facts.js';
import type { RunRole } from '../../../src/controllers/argo/model/state.js';
import type { Step } from '../../../src/controllers/argo/rollout.js';
import { releases } from '../../../src/core/release.js';
import { parseTime } from '../../../src/core/time.js';
import type { LogEntry } from './entry.js';
import { copyString } from './memory.js';
import { statusOfPatch } from './patch.js';
import { type LogPattern, detailed, hashOf, marker, numberOrNull, pattern } from './patterns.js';
import { told } from './remarks.js';

const V0 = releases(null, '0.10');
const V1 = releases('1.0');
const FIRST = releases('0.9.0', '0.9.0');

const started = (clock: string | undefined, entry: LogEntry): LogFact => ({
  type: 'sync-start',
  clock: parseTime(clock),
  generation: numberOrNull(entry.field('generation')),
  resourceVersion: entry.field('resourceVersion'),
});

const patch =
  (conditionsOnly: boolean): LogPattern['read'] =>
  ([json = '']) => {
    const status = statusOfPatch(json);
    return status && { type: 'patch', status, conditionsOnly };
  };

const failed =
  (late: boolean): LogPattern['read'] =>
  ([text = '']) => ({ type: 'sync-error', text: copyString(text.slice(0, 1000)), late });

const deadline =
  (change: 'set' | 'removed' | 'pending' | 'reached'): LogPattern['read'] =>
  ([name, at]) => ({ type: 'deadline', hash: hashOf(name), change, at: parseTime(at) });

const onStep =
  (step: Step): LogPattern['read'] =>
  ([index, count]) => ({ type: 'on-step', index: Number(index), count: numberOrNull(count), step });

const withheld: LogPattern['read'] = ([why = ''], entry) => ({
  type: 'switch-withheld',
  why: copyString(why),
  service: copyString(entry.field('service') ?? '') || null,
});

/** The flags that the line lists, newest first, each with the release that added it. */
const SKIP_FLAGS = { isFastRollback: '1.10', isRollbackWithinWindow: '1.7.2' };

function skippedAnalysis([flags = '']: readonly string[]): LogFact {
  const [, since = '1.0'] = Object.entries(SKIP_FLAGS).find(([flag]) => flags.includes(flag)) ?? [];
  const versions = releases(since);
  if (flags.includes('promoteFull: true')) return { type: 'marker', marker: 'promote-full', versions };
  if (flags.includes('isAborted: true')) return { type: 'marker', marker: 'is-aborted', versions };
  if (flags.includes('isRollbackWithinWindow: true')) return { type: 'marker', marker: 'rollback-window', versions };
  // 1.10 calls every sync at rest a fast rollback.
  const fast = /(rollbackToScaleDownDelay|isFastRollback): true/.test(flags) && !flags.includes('fullyPromoted: true');
  return { type: 'marker', marker: fast ? 'fast-rollback' : 'version', versions };
}

const RUN_ROLES: Record<string, RunRole> = {
  'AnalysisRun for step': 'step',
  background: 'background',
  'Pre Promotion': 'pre-promotion',
  'Post Promotion': 'post-promotion',
};

const SYNCS: readonly LogPattern[] = [
  pattern(/^Started syncing rollout at \((\S+ \S+ [+-]\d{4})/, ([clock], entry) => started(clock, entry), V0),
  pattern(/^Started syncing rollout$/, (_, entry) => started(undefined, entry), V1),
  pattern(/^Reconciliation completed/, (_, entry) => ({
    type: 'sync-end',
    ms: Number(entry.field('time_ms')) || 0,
    resourceVersion: entry.field('resourceVersion'),
  })),
  pattern(/^roCtx\.reconcile err (.*)/s, failed(false), releases('1.0.2')),
  pattern(/^newRolloutContext err (.*)/s, failed(false)),
  pattern(/^The Rollout "[^"]*" (is invalid: .*)/s, failed(false)),
  pattern(/^rollout syncHandler error: (.*)/s, failed(true), releases('0.9.1')),
  pattern(
    /^rollout syncHandler queue retries: (\d+)/,
    ([retries]) => ({ type: 'sync-error', text: '', late: true, retries: Number(retries) }),
    releases('1.0.2'),
  ),
  pattern(/^Error (?:updating (?:application|rollout)|patching rollout): (.*)/s, failed(false)),
  pattern(/^Patched: (.*)/s, patch(false), releases('0.9.1')),
  pattern(/^Patched conditions: (.*)/s, patch(true), releases('0.10')),
  pattern(/^Rollout Patch: (.*)/s, patch(false), FIRST),
  pattern(/^Rollout Condition Patch: (.*)/s, patch(true), releases(null, '0.9')),
  marker(/^Patch status successfully/, 'status-hidden', FIRST),
  marker(/^No status changes\. Skipping patch/, 'status-unchanged'),
  marker(/^No reconciliation as rollout marked for deletion/, 'deleted'),
  marker(/^Rollout \S+ has been deleted/, 'deleted'),
  marker(/^Syncing replicas only \(userPaused true, isScaling: false/, 'user-paused', releases(null, '1.1')),
  marker(/^Syncing replicas only \(userPaused \w+, isScaling: true/, 'scaling-event', releases(null, '1.1')),
  marker(/^Syncing replicas only due to scaling event/, 'scaling-event', releases('1.2')),
  marker(/^Timed out \(true\)/, 'timed-out'),
];

const REPLICA_SETS: readonly LogPattern[] = [
  pattern(/^Pod template change detected \(new: (\w+), old: (\w+)\)/, ([hash = '', old = null]) => ({
    type: 'template',
    hash,
    old,
  })),
  pattern(/^Assuming (\w+) for new replicaset pod hash/, ([hash = '']) => ({ type: 'template', hash, old: null })),
  pattern(
    /^Updating replica set '([^']+)' revision to (\d+)/,
    ([name, to]) => ({ type: 'revision', hash: hashOf(name), revision: Number(to) }),
    releases(null, '0.9'),
  ),
  pattern(
    /^Updating replica set '([^']+)' revision from \d+ to (\d+)/,
    ([name, to]) => ({ type: 'revision', hash: hashOf(name), revision: Number(to) }),
    releases('0.10'),
  ),
  pattern(/^Created ReplicaSet (\S+)$/, ([name]) => ({ type: 'created', hash: hashOf(name), size: null })),
  marker(/^Not finished reconciling stableRS/, 'resized-stable'),
  marker(/^Not finished reconciling old /, 'resized-old'),
  pattern(/^Not finished reconciling new ReplicaSet '([^']+)'/, ([name]) => ({ type: 'resizing', hash: hashOf(name) })),
  pattern(/^Found (\d+) available pods in old RS (\S+)/, ([pods, name]) => ({
    type: 'available',
    hash: hashOf(name),
    pods: Number(pods),
    awaited: null,
  })),
  pattern(
    /^ReplicaSet '([^']+)' has (\d+) available replicas, waiting for (\d+)/,
    ([name, pods, awaited]) => ({
      type: 'available',
      hash: hashOf(name),
      pods: Number(pods),
      awaited: Number(awaited),
    }),
    releases('1.8.1'),
  ),
  pattern(/^Found \d+ available pods, scaling down old RSes \(minAvailable: (\d+)/, ([floor]) => ({
    type: 'floor',
    floor: Number(floor),
  })),
  pattern(
    /^Skip scale down of older RS '([^']+)': still referenced/,
    ([name]) => ({ type: 'referenced', hash: hashOf(name) }),
    releases('1.6.1'),
  ),
  pattern(/^Adding 'scale-down-deadline' annotation to RS '([^']+)'/, deadline('set')),
  pattern(/^Set 'scale-down-deadline' annotation on '([^']+)' to (\S+)/, deadline('set')),
  pattern(/^Remov(?:ing|ed) 'scale-down-deadline' annotation (?:on|from) RS '([^']+)'/, deadline('removed')),
  pattern(/^RS '([^']+)' has not reached the scaleDownTime/, deadline('pending')),
  pattern(/^RS '([^']+)' has reached the scaleDownTime/, deadline('reached')),
  detailed(/^Scale down new rs '([^']+)'/, 'abort-delay', hashOf, releases('1.1')),
  pattern(
    /^Reconcile pod restart \(replicas:(\d+),(?:.{0,40}? available:(\d+))?.{0,80}? maxUnavailable:(\d+)/,
    ([replicas, available, budget]) => ({
      available: numberOrNull(available),
      type: 'restarting',
      replicas: Number(replicas),
      maxUnavailable: Number(budget),
    }),
  ),
  marker(/^restarting Pod that's older/, 'pod-restarted'),
];

const STRATEGIES: readonly LogPattern[] = [
  marker(/^No StableRS exists to reconcile/, 'new-is-stable'),
  marker(/^New RS has successfully progressed/, 'new-is-complete'),
  marker(/^No Steps remain in the canary steps/, 'no-steps-remain'),
  marker(/^Rollout does not have any steps/, 'no-steps-remain'),
  marker(/^Canary steps change detected/, 'steps-changed'),
  marker(/^Rollout has reached the desired state for the correct weight/, 'weight-reached'),
  pattern(/^Incrementing the Current Step Index to (\d+)/, ([index]) => ({
    type: 'step-done',
    index: Number(index),
    count: null,
    step: null,
  })),
  pattern(/^Reconciling canary pause step \(stepIndex: (\d+)(?:\/(\d+))?/, onStep({ pause: {} })),
  pattern(/^Reconciling analysis step \(stepIndex: (\d+)/, onStep({ analysis: {} })),
  pattern(/^Reconciling experiment step \(stepIndex: (\d+)/, onStep({ experiment: {} })),
  marker(/^Reconciling Canary Pause/, 'canary', FIRST),
  marker(/^Reconciling StableRS/, 'canary', V0),
  marker(/^Reconciling TrafficRouting with type/, 'routed'),
  marker(/^No TrafficRouting Reconcilers found/, 'basic', releases('1.2')),
  marker(/^Skipping canary\/stable ReplicaSet reconciliation: user paused/, 'user-paused', releases('1.2')),
  marker(/^Skipping canary\/stable ReplicaSet reconciliation: inconclusive/, 'inconclusive', releases('1.2')),
  detailed(/^Adding pause reason (\w*)/, 'pause-added'),
  detailed(/^pause incomplete/, 'paused', () => 'BlueGreenPause'),
  detailed(/^Enqueueing Rollout in (\d[\dhm]*)(?:\.\d+)?s /, 'pause-timed', (left) => `${left}s`),
  marker(/^Rollout has been unpaused/, 'unpaused'),
  marker(/^Rollout has waited the duration/, 'pause-waited'),
  marker(/^pause completed/, 'pause-waited'),
  pattern(/^Reconciling stable ReplicaSet '([^']+)'/, ([name]) => ({ type: 'active', hash: hashOf(name) })),
  detailed(/^New RS '([^']+)' is not (?:ready to pause|fully saturated)/, 'preview-unready', hashOf),
  marker(/^Updating (active|preview) selector/, 'blue-green', releases('0.9.2')),
  marker(/^Detected scale down annotation for ReplicaSet/, 'fast-rollback'),
  pattern(/^delaying ((?:fully promoted )?service switch .*)/, withheld, releases('1.2')),
  pattern(/^skipping (active service switch.*)/, withheld),
  pattern(/^delaying (destination rule switch.*)/, withheld),
  marker(/^Rollback within the window/, 'rollback-window', releases('1.4')),
  detailed(/^At ScaleDownDelayRevisionLimit \((\d+)\)/, 'revision-limit'),
  detailed(/^reconciling pause \(autoPromotionSeconds: ([1-9]\d*)\)/, 'auto-promotion'),
  marker(/^Skipping (?:active|preview) service reconciliation: user paused/, 'user-paused'),
  marker(/^skipping pause reconciliation: user paused/, 'user-paused'),
  marker(/^Removing abort condition from fully promoted rollout/, 'abort-discarded', releases('1.6.1')),
  marker(/^Desired weight .* not yet verified/, 'unverified'),
  marker(/^LoadBalancer not yet allocated/, 'unverified'),
  marker(/^Proceed with scaledown: false/, 'unverified'),
  told(/^Cannot scale down old ReplicaSets (while .*)/, ([why]) => `the old ReplicaSets keep their pods ${why}`),
  told(
    /^Scaling deployment (\S+) to (\d+) replicas/,
    ([name, to]) => `Deployment ${name}, which it takes over from, is scaled to ${to}`,
  ),
  pattern(/^Skipping analysis: (.*)/, skippedAnalysis),
  pattern(/^Created (AnalysisRun for step|background|Pre Promotion|Post Promotion)/, ([kind = ''], entry) => ({
    type: 'run',
    run: copyString(entry.field('analysisrun') ?? ''),
    role: RUN_ROLES[kind] ?? null,
    phase: null,
  })),
  pattern(/^Canceling the analysis run '([^']+)'/, ([run = '']) => ({ type: 'run-cancelled', run: copyString(run) })),
  pattern(/^Encountered collision of existing analysisrun (\S+) \(phase: (\w*)/, ([run = '', phase = '']) => ({
    type: 'run-replaced',
    run: copyString(run),
    phase,
  })),
];

/** Lines that are of use only for the version that they betray. */
const FINGERPRINTS: readonly LogPattern[] = [
  marker(/^requeuing rollout due to stale cache/, 'version', releases('1.10')),
  marker(/^rollout enqueue due to (add|update) event/, 'version', releases('1.9')),
  marker(/^newRolloutContext returned nil/, 'version', releases('1.8')),
  marker(/^Patching replicaset with patch/, 'version', releases('1.7', '1.7')),
  marker(/^subsFromAnnotations/, 'version', releases('1.2', '1.5')),
  marker(/^Updating stable RS \(/, 'version', releases('0.9.2')),
];

export const ROLLOUT_LINES: readonly LogPattern[] = [...SYNCS, ...REPLICA_SETS, ...STRATEGIES, ...FINGERPRINTS];
