import { expect, test } from 'vitest';
import { type Report, check } from '../../src/index.js';
import { logLine } from '../parsers/input/fixtures.js';
import { HEALTHY, OUTAGE, fileOf, logOf, logPath } from '../recordings.js';
import { run as runCommand } from './run.js';

const run = (args: string[], options = {}) => runCommand(['check', ...args], options);

const tooWide = (text: string): string[] => text.split('\n').filter((line) => line.length > 80);

test('exits 0 for a pass', async () => {
  expect(await run([logPath(HEALTHY)])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^HEALTHY .*\n\nPASS /) as string,
  });
});

test('exits 1 for a fail, and tells it from stdin in plain UTC text', async () => {
  const input = logOf(OUTAGE).join('\n');
  const { status, stdout, stderr } = await run(['-'], { input, env: { TZ: 'UTC' } });
  expect([status, stderr]).toEqual([1, '']);
  expect(stdout).toMatch(/^DEGRADED Rollout\/fault-786\/web[^]*\nFAIL /);
  expect(stdout).toMatch(/11:37:10\.\d +L937 .*cause/);
  expect(stdout).not.toContain('\x1b');
  expect(tooWide(stdout)).toEqual([]);
  expect((await run(['-'], { input, env: { TZ: 'Pacific/Kiritimati' } })).stdout).toBe(stdout);
});

test('exits 2 if nothing could be judged', async () => {
  const { status, stdout } = await run(['-', '--format', 'json'], { input: logLine('Started syncing rollout') });
  expect([status, (JSON.parse(stdout) as Report).verdict]).toEqual([2, 'unknown']);
});

test.each([
  ['missing', () => `${fileOf([])}.log`],
  ['empty', () => fileOf([])],
  ['of no known kind', () => fileOf(['Dear diary,'])],
])('exits 2 with one line that names a file that is %s', async (_, make) => {
  const path = make();
  const { status, stdout, stderr } = await run([path]);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(path)]);
});

test.each([
  ['--format', 'xml'],
  ['--since', 'yesterday'],
  ['--argo-version', 'latest'],
])('exits 2 for %s %s', async (flag, value) => {
  const { status, stdout, stderr } = await run([logPath(HEALTHY), flag, value]);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(value);
});

test('prints the library’s report as JSON', async () => {
  expect(JSON.parse((await run([logPath(OUTAGE), '--format', 'json'])).stdout)).toEqual(await check([logPath(OUTAGE)]));
});

test.each([
  ['--workload a*', ['argo-several-rollouts/api']],
  ['--namespace argo-several-rollouts-b', ['argo-several-rollouts-b/web']],
  ['-w web -n argo-several-rollouts', ['argo-several-rollouts/web']],
  ['--since 2026-12-26', []],
])('narrows the report with %s', async (flags, names) => {
  const { stdout } = await run([logPath('argo-several-rollouts-v1.4.1'), '--format', 'json', ...flags.split(' ')]);
  expect((JSON.parse(stdout) as Report).workloads.map(({ id }) => id)).toEqual(names.map((name) => `Rollout/${name}`));
});

test('leaves out a failure that comes after --until, and still replays it', async () => {
  const { status, stdout } = await run([logPath(OUTAGE), '--format', 'json', '--until', '2026-12-25T11:37:00']);
  expect(status).toBe(0);
  expect((JSON.parse(stdout) as Report).workloads).toMatchObject([
    { updates: [{ revision: '1' }], findings: [], replay: { resize: { reproduced: 23 } } },
  ]);
});
