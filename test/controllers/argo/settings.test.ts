import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unknownFields } from '../../../src/controllers/argo/model/fields.js';
import { parseDuration } from '../../../src/core/time.js';
import { RECORDINGS, checkLines, linesIn, logOf } from '../../recordings.js';

test('a field on neither list is named by its path', () => {
  const canary = { canaryMetadata: {}, warmUp: 5, steps: [{ setWeight: 5 }, { soak: {} }] };
  expect(unknownFields({ revisionHistoryLimit: 3, strategy: { canary } } as any)).toEqual([
    'strategy.canary.warmUp',
    'strategy.canary.steps[1].soak',
  ]);
});

test('beside a setting that the model does not know, a disagreement is undetermined', async () => {
  const renamed = (name: string) =>
    linesIn(join(RECORDINGS, 'spec-min-pods-above-replicas-v1.10.0-rc1/watch.jsonl.gz')).map((line) =>
      line.replace(/"minPodsPerReplicaSet":\d+/, name),
    );
  const [known] = (await checkLines(renamed('"dynamicStableScale":false'))).workloads;
  const [unknown] = (await checkLines(renamed('"fewestPods":3'))).workloads;
  expect(known?.replay.resize.diverged).toBeGreaterThan(0);
  expect(unknown).toMatchObject({
    verdict: 'pass',
    replay: { resize: { diverged: 0, undetermined: known?.replay.resize.diverged } },
  });
  expect(unknown?.findings).toContainEqual(
    expect.objectContaining({ severity: 'note', message: expect.stringContaining('strategy.canary.fewestPods') }),
  );
});

test('a pause before an automatic promotion is a timer', async () => {
  const lines = logOf('spec-auto-promotion-seconds-v1.9.1');
  const { workloads } = await checkLines(
    lines.slice(0, lines.findIndex((line) => line.includes('pause completed')) - 12),
  );
  expect(workloads[0]?.updates.at(-1)?.reason).toMatch(/waiting for its automatic promotion at 2026/);
});

test('a weight that the load balancer has yet to confirm is a wait, and no error', async () => {
  const lines = logOf('router-ping-pong-v1.10.0-rc1');
  const end = lines.findIndex((line) => line.includes('Completed all 2 canary steps'));
  const begin = lines.findLastIndex((line, i) => i < end && line.includes('Started syncing rollout'));
  const said = (message: string) => lines[begin]!.replace('Started syncing rollout', message);
  const failing = [
    lines[begin]!,
    said('roCtx.reconcile err end of rollout, desired weight 100 not yet verified'),
    said('Reconciliation completed'),
  ];
  const [workload] = (await checkLines([...lines.slice(0, begin), ...Array(8).fill(failing).flat()])).workloads;
  expect(workload?.findings).toEqual([]);
  expect(workload?.updates.at(-1)?.reason).toContain('the load balancer to confirm the weight');
});

test('the lines of plug-ins and notifications are the controller’s own', async () => {
  const others = [
    '2026-12-26T08:26:36.251Z [DEBUG] plugin: starting plugin: path=/plugin-bin/gatewayAPI',
    '2026-12-26T08:26:36.315Z [DEBUG] plugin.gatewayAPI: time="2026-12-26T08:26:36Z" level=info msg="KubeClientBurst set to: 10"',
    '2026/12/26 08:25:03 [DEBUG] POST http://127.0.0.1:18080/hook',
  ];
  expect((await checkLines([...others, ...logOf('spec-revision-limit-v1.9.1')])).inputs).toMatchObject([
    { skipped: 0 },
  ]);
});

test.each([
  ['.5h', 1800],
  ['+5s', 5],
  ['1.5m', 90],
])('reads the duration %s as Go does', (text, seconds) => expect(parseDuration(text)).toBe(seconds));
