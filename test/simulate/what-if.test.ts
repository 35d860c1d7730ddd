import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stepThrough } from '../../src/api/replay.js';
import { type WhatIfOptions, simulate } from '../../src/api/what-if.js';
import { check } from '../../src/index.js';
import { HEALTHY, OUTAGE, RECORDINGS, logPath, screenOf } from '../recordings.js';
import { rolloutLoop } from '../../src/controllers/argo/closed-loop.js';
import { simulable, whatIf } from '../../src/simulate/what-if.js';

const watchOf = (recording: string): string => join(RECORDINGS, recording, 'watch.jsonl.gz');
const sample = (path: string): string => join(import.meta.dirname, '../../samples', path);

const DEPLOYMENT = sample('deployment/scale-down-healthy');
const BLUE_GREEN = logPath('argo-bluegreen-manual-v1.7.2');

async function run(input: string, options: WhatIfOptions & { until?: string } = {}) {
  const { workload, frames } = await stepThrough([input], {});
  return simulate(workload, frames, options);
}

test.each([
  ['a basic canary', logPath(HEALTHY)],
  ['an outage', logPath(OUTAGE)],
  ['a routed canary', logPath('argo-routed-healthy-v1.9.1')],
  ['blue-green', BLUE_GREEN],
  ['a Deployment', DEPLOYMENT],
])('with nothing changed, %s falls as low as it did', async (_, input) => {
  const { observed, simulated, changes } = await run(input);
  expect(observed.lowestAvailable).toBeGreaterThan(0);
  expect(simulated.lowestAvailable).toBe(observed.lowestAvailable);
  expect(changes).toEqual([]);
});

test.each([
  ['0.9.2', 10, logPath(OUTAGE), logPath('fault-786-v0.9.2')],
  ['0.10.0', 10, watchOf('fault-828-v0.9.1'), watchOf('fault-828-v1.9.1')],
  ['1.0.5', 4, watchOf('fault-1429-v1.0.4'), watchOf('fault-1429-v1.0.6')],
  ['1.1.0', 4, watchOf('fault-1331-v1.0.4'), watchOf('fault-1331-v1.9.1')],
])('the fault that %s fixed keeps %i pods as that release, like its twin', async (asVersion, lowest, fault, twin) => {
  const { observed, simulated } = await run(fault, { asVersion });
  expect(observed.lowestAvailable).toBeLessThan(lowest);
  expect(simulated.lowestAvailable).toBe(lowest);
  expect((await run(twin)).observed.lowestAvailable).toBe(lowest);
});

test('the budgets bound the lowest and the peak', async () => {
  const strict = await run(logPath(HEALTHY), { set: ['maxUnavailable=0', 'maxSurge=1'] });
  expect(strict.simulated).toMatchObject({ lowestAvailable: 5, peakPods: 6, secondsUnderFloor: 0 });
  const loose = await run(logPath(HEALTHY), { set: ['maxUnavailable=2', 'maxSurge=0'] });
  expect(loose.simulated).toMatchObject({ lowestAvailable: 3, peakPods: 5 });
});

test('a lower weight leaves more stable pods for the outage’s abort', async () => {
  const { simulated, changes } = await run(logPath(OUTAGE), { set: ['steps.0.setWeight=50'] });
  expect(simulated.lowestAvailable).toBe(5);
  expect(changes).toEqual(['steps.0.setWeight=50']);
});

test('a shorter pause makes the update shorter', async () => {
  const usual = await run(logPath(HEALTHY));
  const quick = await run(logPath(HEALTHY), { set: ['steps.1.pause.duration=1s'] });
  expect(quick.simulated.seconds).toBeLessThan(usual.simulated.seconds - 1);
});

test('a longer pause makes the update longer', async () => {
  const usual = await run(logPath(HEALTHY));
  const slow = await run(logPath(HEALTHY), { set: ['steps.1.pause.duration=10m'] });
  expect(slow.simulated.seconds - usual.simulated.seconds).toBeGreaterThan(590);
});

test('only the chosen stretch is simulated', async () => {
  const { observed, simulated } = await run(logPath(OUTAGE), { until: '2026-12-25T11:37:09Z' });
  expect([observed.lowestAvailable, simulated.lowestAvailable]).toEqual([10, 10]);
});

test.each<[string, WhatIfOptions, RegExp]>([
  [logPath(OUTAGE), { set: ['speed=1'] }, /the settings are replicas, maxSurge/],
  [logPath(OUTAGE), { set: ['maxSurge=-1'] }, /write it as maxSurge=25%/],
  [logPath(OUTAGE), { set: ['steps.0.setWeight=101'] }, /write it as steps.0.setWeight=50/],
  [logPath(OUTAGE), { set: ['steps.9.setWeight=5'] }, /step 9, counted from 0, is no setWeight step/],
  [logPath(OUTAGE), { asVersion: 'latest' }, /"latest" is not a version/],
  [BLUE_GREEN, { set: ['maxSurge=1'] }, /strategy has no such setting/],
  [logPath(OUTAGE), { set: ['dynamicStableScale=true'] }, /the canary strategy has no such setting/],
  [logPath('argo-routed-healthy-v1.9.1'), { set: ['maxSurge=1'] }, /It applies to canary and rolling/],
  [logPath(HEALTHY), { set: ['maxSurge=0%', 'maxUnavailable=0'] }, /both at 0/],
  [DEPLOYMENT, { set: ['maxUnavailable=0', 'maxSurge=0'] }, /both at 0/],
  [DEPLOYMENT, { asVersion: '1.9.1' }, /leave out --as-version/],
  [sample('job/legal-review.json'), {}, /only a Rollout, a Canary and a Deployment/],
])('refuses what cannot be simulated (%#)', async (input, options, message) => {
  await expect(run(input, options)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

test('refuses a release that is newer than the model', async () => {
  const { workload, frames } = await stepThrough([logPath(OUTAGE)], {});
  const model = { ...rolloutLoop, newestRelease: 1_009_999 };
  const as = (version: number) => whatIf(workload, model, simulable(frames), { version });
  expect(() => as(7_000_000)).toThrow('the newest release that can be simulated is 1.9.x');
  expect(as(1_009_005).simulated.lowestAvailable).toBe(10);
});

test('check cites a simulation only where one showed the fix', async () => {
  expect(screenOf(await check([logPath(OUTAGE)]))).toContain('as 0.9.2: never below 10');
  for (const recording of ['fault-786-v0.9.2', HEALTHY, 'argo-pods-deleted-v1.9.1'])
    expect(screenOf(await check([logPath(recording)]))).not.toMatch(/Simulated|as 0\.9\.2/);
});
