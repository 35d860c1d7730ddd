// The lines of a Rollout's sync that carry state, other than events.
import type { LogFact } from '../../src/domain/argo-log.js';
import type { Step } from '../../src/domain/rollout.js';
import { parseTime } from '../../src/domain/time.js';
import { releases } from '../../src/domain/version.js';
import type { Entry } from './entry.js';
import { own } from './memory.js';
import { statusOfPatch } from './patch.js';
import { type Phrase, hashOf, numberOrNull, phrase, sign } from './phrase.js';

const V0 = releases(null, '0.10');
const V1 = releases('1.0');
const FIRST = releases('0.9.0', '0.9.0');

const started = (clock: string | undefined, entry: Entry): LogFact => ({
  type: 'sync-start',
  clock: parseTime(clock),
  generation: numberOrNull(entry.field('generation')),
  resourceVersion: entry.field('resourceVersion'),
});

const patch =
  (conditionsOnly: boolean): Phrase['read'] =>
  ([json = '']) => {
    const status = statusOfPatch(json);
    return status && { type: 'patch', status, conditionsOnly };
  };

const failed =
  (late: boolean): Phrase['read'] =>
  ([text = '']) => ({ type: 'sync-error', text: own(text.slice(0, 1000)), late });

const deadline =
  (change: 'set' | 'removed' | 'pending' | 'reached'): Phrase['read'] =>
  ([name, at]) => ({ type: 'deadline', hash: hashOf(name), change, at: parseTime(at) });

const onStep =
  (step: Step): Phrase['read'] =>
  ([index, count]) => ({ type: 'on-step', index: Number(index), count: numberOrNull(count), step });

const withheld: Phrase['read'] = ([why = '']) => ({ type: 'switch-withheld', why: own(why) });

function skippedAnalysis([flags = '']: readonly string[]): LogFact {
  const fast =
    /(rollbackToScaleDownDelay|isRollbackWithinWindow|isFastRollback): true/.test(flags) &&
    !flags.includes('isAborted: true');
  const since = flags.includes('isFastRollback') ? '1.10' : flags.includes('isRollbackWithinWindow') ? '1.7.2' : '1.0';
  return {
    type: 'sign',
    sign: flags.includes('promoteFull: true') ? 'promote-full' : fast ? 'fast-rollback' : 'version',
    versions: releases(since),
  };
}

const SYNCS: readonly Phrase[] = [
  phrase(/^Started syncing rollout at \((\S+ \S+ [+-]\d{4})/, ([clock], entry) => started(clock, entry), V0),
  phrase(/^Started syncing rollout$/, (_, entry) => started(undefined, entry), V1),
  phrase(/^Reconciliation completed/, (_, entry) => ({ type: 'sync-end', ms: Number(entry.field('time_ms')) || 0 })),
  phrase(/^roCtx\.reconcile err (.*)/s, failed(false), releases('1.0.2')),
  phrase(/^newRolloutContext err (.*)/s, failed(false)),
  phrase(/^The Rollout "[^"]*" (is invalid: .*)/s, failed(false)),
  phrase(/^rollout syncHandler error: (.*)/s, failed(true), releases('0.9.1')),
  phrase(/^Error (?:updating (?:application|rollout)|patching rollout): (.*)/s, failed(false)),
  phrase(/^Patched: (.*)/s, patch(false), releases('0.9.1')),
  phrase(/^Patched conditions: (.*)/s, patch(true), releases('0.10')),
  phrase(/^Rollout Patch: (.*)/s, patch(false), FIRST),
  phrase(/^Rollout Condition Patch: (.*)/s, patch(true), releases(null, '0.9')),
  sign(/^Patch status successfully/, 'status-hidden', FIRST),
  sign(/^No reconciliation as rollout marked for deletion/, 'deleted'),
  sign(/^Syncing replicas only \(userPaused true, isScaling: false/, 'user-paused', releases(null, '1.1')),
  sign(/^Syncing replicas only \(userPaused \w+, isScaling: true/, 'scaling-event', releases(null, '1.1')),
  sign(/^Syncing replicas only due to scaling event/, 'scaling-event', releases('1.2')),
  sign(/^Timed out \(true\)/, 'timed-out'),
];

const REPLICA_SETS: readonly Phrase[] = [
  phrase(/^Pod template change detected \(new: (\w+), old: (\w+)\)/, ([hash = '', old = null]) => ({
    type: 'template',
    hash,
    old,
  })),
  phrase(/^Assuming (\w+) for new replicaset pod hash/, ([hash = '']) => ({ type: 'template', hash, old: null })),
  phrase(
    /^Updating replica set '([^']+)' revision to (\d+)/,
    ([name, to]) => ({ type: 'revision', hash: hashOf(name), revision: Number(to) }),
    releases(null, '0.9'),
  ),
  phrase(
    /^Updating replica set '([^']+)' revision from \d+ to (\d+)/,
    ([name, to]) => ({ type: 'revision', hash: hashOf(name), revision: Number(to) }),
    releases('0.10'),
  ),
  phrase(/^Created ReplicaSet (\S+)$/, ([name]) => ({ type: 'created', hash: hashOf(name), size: null })),
  sign(/^Not finished reconciling stableRS/, 'resized-stable'),
  sign(/^Not finished reconciling old /, 'resized-old'),
  phrase(/^Not finished reconciling new ReplicaSet '([^']+)'/, ([name]) => ({ type: 'resizing', hash: hashOf(name) })),
  phrase(/^Found (\d+) available pods in old RS (\S+)/, ([pods, name]) => ({
    type: 'available',
    hash: hashOf(name),
    pods: Number(pods),
    awaited: null,
  })),
  phrase(
    /^ReplicaSet '([^']+)' has (\d+) available replicas, waiting for (\d+)/,
    ([name, pods, awaited]) => ({
      type: 'available',
      hash: hashOf(name),
      pods: Number(pods),
      awaited: Number(awaited),
    }),
    releases('1.8.1'),
  ),
  phrase(/^Found \d+ available pods, scaling down old RSes \(minAvailable: (\d+)/, ([floor]) => ({
    type: 'floor',
    floor: Number(floor),
  })),
  phrase(
    /^Skip scale down of older RS '([^']+)': still referenced/,
    ([name]) => ({ type: 'referenced', hash: hashOf(name) }),
    releases('1.6.1'),
  ),
  phrase(/^Adding 'scale-down-deadline' annotation to RS '([^']+)'/, deadline('set')),
  phrase(/^Set 'scale-down-deadline' annotation on '([^']+)' to (\S+)/, deadline('set')),
  phrase(/^Remov(?:ing|ed) 'scale-down-deadline' annotation (?:on|from) RS '([^']+)'/, deadline('removed')),
  phrase(/^RS '([^']+)' has not reached the scaleDownTime/, deadline('pending')),
  phrase(/^RS '([^']+)' has reached the scaleDownTime/, deadline('reached')),
  sign(/^Scale down new rs '/, 'abort-delay', releases('1.1')),
  phrase(/^Reconcile pod restart \(replicas:(\d+),.{0,80}? maxUnavailable:(\d+)/, ([replicas, budget]) => ({
    type: 'restarting',
    replicas: Number(replicas),
    maxUnavailable: Number(budget),
  })),
  sign(/^restarting Pod that's older/, 'pod-restarted'),
];

const STRATEGIES: readonly Phrase[] = [
  sign(/^No StableRS exists to reconcile/, 'new-is-stable'),
  sign(/^New RS has successfully progressed/, 'new-is-complete'),
  sign(/^No Steps remain in the canary steps/, 'no-steps-remain'),
  sign(/^Rollout does not have any steps/, 'no-steps-remain'),
  sign(/^Canary steps change detected/, 'steps-changed'),
  sign(/^Rollout has reached the desired state for the correct weight/, 'weight-reached'),
  phrase(/^Incrementing the Current Step Index to (\d+)/, ([index]) => ({
    type: 'step-done',
    index: Number(index),
    count: null,
    step: null,
  })),
  phrase(/^Reconciling canary pause step \(stepIndex: (\d+)(?:\/(\d+))?/, onStep({ pause: {} })),
  phrase(/^Reconciling analysis step \(stepIndex: (\d+)/, onStep({ analysis: {} })),
  phrase(/^Reconciling experiment step \(stepIndex: (\d+)/, onStep({ experiment: {} })),
  sign(/^Reconciling Canary Pause/, 'canary', FIRST),
  sign(/^Reconciling StableRS/, 'canary', V0),
  sign(/^Reconciling TrafficRouting with type/, 'routed'),
  sign(/^No TrafficRouting Reconcilers found/, 'basic', releases('1.2')),
  sign(/^Skipping canary\/stable ReplicaSet reconciliation: user paused/, 'user-paused', releases('1.2')),
  sign(/^Skipping canary\/stable ReplicaSet reconciliation: inconclusive/, 'inconclusive', releases('1.2')),
  sign(/^Adding pause reason/, 'pause-added'),
  sign(/^Rollout has been unpaused/, 'unpaused'),
  sign(/^Rollout has waited the duration/, 'pause-waited'),
  sign(/^pause completed/, 'pause-waited'),
  phrase(/^Reconciling stable ReplicaSet '([^']+)'/, ([name]) => ({ type: 'active', hash: hashOf(name) })),
  sign(/^New RS '[^']+' is not (ready to pause|fully saturated)/, 'blue-green'),
  sign(/^Updating (active|preview) selector/, 'blue-green', releases('0.9.2')),
  sign(/^Detected scale down annotation for ReplicaSet/, 'fast-rollback'),
  phrase(/^delaying ((?:fully promoted )?service switch .*)/, withheld, releases('1.2')),
  phrase(/^skipping (active service switch.*)/, withheld),
  phrase(/^Skipping analysis: (.*)/, skippedAnalysis),
  phrase(/^Created (AnalysisRun for step|background|Pre Promotion|Post Promotion)/, ([kind = ''], entry) => ({
    type: 'run',
    run: own(entry.field('analysisrun') ?? ''),
    role:
      kind === 'background'
        ? kind
        : kind.startsWith('Pre')
          ? 'pre-promotion'
          : kind.startsWith('Post')
            ? 'post-promotion'
            : 'step',
    phase: null,
  })),
  phrase(/^Canceling the analysis run '([^']+)'/, ([run = '']) => ({ type: 'run-cancelled', run: own(run) })),
  phrase(/^Encountered collision of existing analysisrun (\S+) \(phase: (\w*)/, ([run = '', phase = '']) => ({
    type: 'run-replaced',
    run: own(run),
    phase,
  })),
];

/** Lines that are of use only for the version that they betray. */
const FINGERPRINTS: readonly Phrase[] = [
  sign(/^rollout enqueue due to (add|update) event/, 'version', releases('1.9')),
  sign(/^newRolloutContext returned nil/, 'version', releases('1.8')),
  sign(/^Patching replicaset with patch/, 'version', releases('1.7', '1.7')),
  sign(/^subsFromAnnotations/, 'version', releases('1.2', '1.5')),
  sign(/^Updating stable RS \(/, 'version', releases('0.9.2')),
];

export const ROLLOUT_LINES: readonly Phrase[] = [...SYNCS, ...REPLICA_SETS, ...STRATEGIES, ...FINGERPRINTS];
