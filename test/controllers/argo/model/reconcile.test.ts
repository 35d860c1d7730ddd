import { expect, test } from 'vitest';
import { rolloutLoop } from '../../../../src/controllers/argo/closed-loop.js';
import { reconcile } from '../../../../src/controllers/argo/model/reconcile.js';
import { releaseRangeOf } from '../../../../src/controllers/argo/model/releases.js';
import { type ResolvedSpec, resolveSpec } from '../../../../src/controllers/argo/model/spec.js';
import {
  type ReplicaSetState,
  type RolloutState,
  type RunRole,
  replicaSetNamed,
} from '../../../../src/controllers/argo/model/state.js';
import type { BlueGreenStrategy, CanaryStrategy, RolloutSpec } from '../../../../src/controllers/argo/rollout.js';
import { modelStatus } from '../../../../src/controllers/argo/status.js';
import type { Command } from '../../../../src/core/model.js';
import { releases } from '../../../../src/core/release.js';
import { sameJson } from '../../../../src/core/same-json.js';
import { SECOND, plusSeconds, secondsBetween } from '../../../../src/core/time.js';

/** A Rollout at rest on v1, whose template has just become v2. Each method returns the writes that follow. */
function rollout(written: RolloutSpec, version = '1.9.1') {
  const { behaviours } = releaseRangeOf(releases(version).min);
  const replicas = written.replicas ?? 1;
  let spec = resolveSpec(written, 'v2', behaviours);
  let now = 1000n * SECOND;
  let requeueAt: bigint | null = null;
  let state: RolloutState = {
    status: modelStatus({
      currentPodHash: 'v1',
      stableRS: 'v1',
      blueGreen: written.strategy?.blueGreen && { activeSelector: 'v1' },
    }),
    replicaSets: [
      {
        hash: 'v1',
        revision: 1,
        size: replicas,
        available: replicas,
        outdated: 0,
        sizedFor: replicas,
        scaleDownAt: null,
      },
    ],
    selectors: written.strategy?.blueGreen
      ? { active: 'v1', preview: 'v1' }
      : written.strategy?.canary?.trafficRouting
        ? { stable: 'v1', canary: 'v1' }
        : {},
    selectedElsewhere: [],
    weight: 0,
    runs: {},
  };

  function settle(): string[] {
    const told: string[] = [];
    for (let syncs = 0; syncs < 20; syncs++) {
      const before = structuredClone(state);
      const result = reconcile(spec, state, now);
      expect(state).toEqual(before);
      told.push(...result.writes.map(({ kind, target, to }) => `${kind} ${target} ${to}`));
      state = rolloutLoop.withPods(result.next, (hash) => {
        const { size, available } = replicaSetNamed(result.next, hash)!;
        return { available: Math.min(size, available), outdated: 0 };
      });
      requeueAt = result.requeueAt;
      if (sameJson(before, state)) return told;
    }
    return [...told.slice(0, 4), 'and so on'];
  }
  function after(change: Partial<RolloutState>): string[] {
    state = { ...state, ...change };
    return settle();
  }
  return {
    settle,
    secondsToWait: () => (requeueAt === null ? null : secondsBetween(now, requeueAt)),
    ready: () => after({ replicaSets: state.replicaSets.map((each) => ({ ...each, available: each.size })) }),
    pods: (hash: string, change: Partial<ReplicaSetState>) =>
      after({ replicaSets: state.replicaSets.map((each) => (each.hash === hash ? { ...each, ...change } : each)) }),
    run: (role: RunRole, phase: string) => after({ runs: { ...state.runs, [role]: phase } }),
    command: (command: Command) => after(rolloutLoop.command(spec, state, command)),
    wait(seconds: number) {
      now = plusSeconds(now, seconds);
      return settle();
    },
    edit(change: Partial<ResolvedSpec>) {
      spec = { ...spec, ...change };
      return settle();
    },
  };
}

const canary = (strategy: CanaryStrategy, rest: RolloutSpec = {}): RolloutSpec => ({
  replicas: 4,
  strategy: { canary: { maxSurge: 4, maxUnavailable: 0, ...strategy } },
  ...rest,
});
const routed = (strategy: CanaryStrategy): RolloutSpec => canary({ trafficRouting: {}, ...strategy });
const blueGreen = (strategy: BlueGreenStrategy): RolloutSpec => ({ replicas: 2, strategy: { blueGreen: strategy } });

test('a canary goes through a weight, a timed pause and an analysis to its promotion', () => {
  const web = rollout(canary({ steps: [{ setWeight: 50 }, { pause: { duration: '1m' } }, { analysis: {} }] }));
  expect(web.settle()).toEqual(['status currentPodHash v2', 'resize v2 2']);
  expect(web.ready()).toEqual(['resize v1 2', 'step step 1', 'status pause CanaryPauseStep']);
  expect(web.secondsToWait()).toBe(60);
  expect(web.wait(59)).toEqual([]);
  expect(web.wait(1)).toEqual(['step step 2', 'analysis step started']);
  expect(web.run('step', 'Successful')).toEqual(['step step 3', 'resize v2 4']);
  expect(web.ready()).toEqual(['resize v1 0', 'status promotion v2']);
});

test('a failed analysis aborts, and a retry begins at the first step', () => {
  const web = rollout(canary({ steps: [{ setWeight: 50 }, { analysis: {} }] }));
  web.settle();
  web.ready();
  expect(web.run('step', 'Failed')).toEqual(['status abort true', 'resize v1 4']);
  expect(web.ready()).toEqual(['resize v2 0']);
  expect(web.command('retry')).toEqual(['resize v2 2']);
});

test('an inconclusive analysis holds the update until a person promotes', () => {
  const web = rollout(canary({ steps: [{ analysis: {} }] }));
  web.settle();
  expect(web.run('step', 'Inconclusive')).toEqual(['status pause InconclusiveAnalysisRun']);
  expect(web.wait(86_400)).toEqual([]);
  expect(web.command('promote')).toEqual(['resize v2 4']);
});

test.each([
  [false, ['status deadline passed']],
  [true, ['status deadline passed', 'status abort true', 'resize v2 0']],
])('pods that never start pass the deadline; progressDeadlineAbort %s', (progressDeadlineAbort, writes) => {
  const web = rollout(canary({}, { progressDeadlineSeconds: 90, progressDeadlineAbort }));
  web.settle();
  expect(web.wait(89)).toEqual([]);
  expect(web.wait(1)).toEqual(writes);
});

test('a routed canary gets its Service and then its weight, and the old pods outlast the promotion', () => {
  const web = rollout(routed({ steps: [{ setWeight: 25 }, { pause: {} }], scaleDownDelaySeconds: 20 }));
  expect(web.settle()).toEqual(['status currentPodHash v2', 'resize v2 1']);
  expect(web.ready()).toEqual([
    'traffic canary v2',
    'traffic weight 25',
    'step step 1',
    'status pause CanaryPauseStep',
  ]);
  expect(web.command('promote')).toEqual(['step step 2', 'resize v2 4']);
  expect(web.ready()).toEqual([
    'traffic weight 100',
    'status promotion v2',
    'traffic stable v2',
    'traffic weight 0',
    'annotation v1 set',
  ]);
  expect(web.edit({ replicas: 5 })).toEqual(['resize v2 5']);
  expect(web.wait(20)).toEqual(['resize v1 0']);
});

test('blue-green switches only after its analysis and its pause, and an abort switches back', () => {
  const web = rollout(
    blueGreen({
      previewReplicaCount: 1,
      prePromotionAnalysis: {},
      postPromotionAnalysis: {},
      autoPromotionSeconds: 30,
    }),
  );
  expect(web.settle()).toEqual(['traffic preview v2', 'status currentPodHash v2', 'resize v2 1']);
  expect(web.ready()).toEqual(['analysis pre-promotion started']);
  expect(web.run('pre-promotion', 'Successful')).toEqual(['status pause BlueGreenPause']);
  expect(web.wait(30)).toEqual(['resize v2 2']);
  expect(web.ready()).toEqual(['traffic active v2', 'analysis post-promotion started']);
  expect(web.run('post-promotion', 'Failed')).toEqual(['status abort true', 'annotation v2 set', 'traffic active v1']);
});

test('a restart takes one pod at a time when maxUnavailable is 0', () => {
  const web = rollout(canary({}));
  web.edit({ template: 'v1' });
  expect(web.pods('v1', { outdated: 4 })).toEqual(['eviction v1 1']);
});

test.each([
  ['1.6.0', ['annotation v1 set', 'annotation v1 removed', 'annotation v1 set', 'annotation v1 removed', 'and so on']],
  ['1.6.1', []],
])('aborting a promoted routed canary on %s', (version, writes) => {
  const web = rollout(routed({}), version);
  web.edit({ template: 'v1' });
  expect(web.command('abort')).toEqual(writes);
});
