// A few pasted lines get what they state, and nothing more.
import { expect, test } from 'vitest';
import { check } from '../../../../src/index.js';
import { HEALTHY, checkLines, logOf, screenOf } from '../../../recordings.js';

test.each([
  ['is-aborted', 'aborted', 'the controller treats it as aborted'],
  ['abort-event', 'aborted', 'Metric errors failed 2 measurements'],
  ['pause-step', 'paused', 'the pause at step 2'],
  ['deleted', 'unknown', 'The Rollout was deleted'],
  ['switch-delayed', 'unknown', 'is delayed: ReplicaSet not fully available'],
  ['rollback-to-stable', 'in-progress', 'rolls back to the stable revision'],
  ['restart-evictions', undefined, 'a restart evicts 2 pods'],
  ['retries-conflict', undefined, 'retried it 90 times'],
  ['analysis-only', undefined, 'metric errors of analysis'],
  ['undetermined-as-zero', undefined, '1 resize could not be checked'],
  ['fatal-at-start', undefined, 'exited with a fatal error'],
  ['standby', undefined, 'from a standby pod'],
])('%s', async (name, outcome, phrase) => {
  const report = await check([`test/fixtures/pastes/${name}.log`]);
  expect([report.verdict, report.workloads[0]?.updates.at(-1)?.outcome]).toEqual(['unknown', outcome]);
  expect(screenOf(report)).toContain(phrase);
});

test.each([30, 100, 200])('the last %d lines of a log give its true outcome', async (length) => {
  const lines = logOf(HEALTHY);
  const end = lines.findLastIndex((line) => line.includes('rollout=')) + 1;
  const { workloads } = await checkLines(lines.slice(end - length, end));
  expect(workloads[0]?.updates.at(-1)?.outcome).toBe('completed');
});

test.each([
  ['in the sync that makes a ReplicaSet', 'argo-canary-healthy-v1.6.4', 228, 'pass'],
  ['just before a fast rollback', 'spec-fast-rollback-v1.10.0-rc1', 409, 'unknown'],
])('a healthy log that begins %s has no finding', async (_, recording, line, expected) => {
  const { verdict, workloads } = await checkLines(logOf(recording).slice(line - 1));
  expect([verdict, workloads[0]?.findings]).toEqual([expected, []]);
});
