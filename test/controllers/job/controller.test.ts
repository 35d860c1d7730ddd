import { expect, it } from 'vitest';
import { jobController } from '../../../src/controllers/job/controller.js';
import { check } from '../../../src/index.js';
import { condition, job, observe, review, time } from '../../parsers/kubernetes/records.js';
import { framesOf } from '../frames.js';

const frames = (...documents: object[]) => framesOf(jobController, observe(documents));

const running = { startTime: time(10), ready: 0, uncountedTerminatedPods: { failed: ['a'] } };
const over = {
  ...running,
  failed: 1,
  uncountedTerminatedPods: {},
  conditions: [condition('Failed', 'BackoffLimitExceeded')],
};
const noRetry = (status: object) => job(1, status, { backoffLimit: 0 });

it('tells a failure, and that its write may not have been stored', () => {
  expect(frames(review(noRetry(running), noRetry(over))).at(-1)).toMatchObject({
    violations: [],
    progress: {
      outcome: 'failed',
      settled: true,
      reason: expect.stringMatching(/BackoffLimitExceeded.*write was admitted/),
    },
  });
});

it('reports a refused write without letting it end the Job', () => {
  const illegal = noRetry({ ...over, completionTime: time(20) });
  expect(frames(review(noRetry(running), illegal, {}, { allowed: false })).at(-1)).toMatchObject({
    violations: [{ rule: 'illegal-transition', basis: 'refused', cause: 'controller' }],
    progress: { outcome: 'in-progress', settled: false },
  });
});

it('begins a new update when the Job is made again', () => {
  const replayed = frames(noRetry(over), review(noRetry(over), null), job(5, {}, { suspend: true }, { uid: 'u2' }));
  expect(replayed.flatMap(({ violations }) => violations)).toEqual([]);
  expect(replayed.map(({ progress }) => `${progress?.key} ${progress?.outcome}`)).toEqual([
    'u1 failed',
    'u1 failed',
    'u2 paused',
  ]);
});

it('passes the legal sample and fails its twin', async () => {
  expect(await check(['samples/job/legal-review.json'])).toMatchObject({
    verdict: 'pass',
    workloads: [{ updates: [{ outcome: 'completed' }], findings: [] }],
  });
  expect(await check(['samples/job/illegal-review.json'], { kubernetesVersion: '1.20' })).toMatchObject({
    verdict: 'fail',
    workloads: [{ findings: [{ rule: 'illegal-transition', severity: 'error' }] }],
  });
});
