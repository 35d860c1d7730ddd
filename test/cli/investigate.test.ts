import { expect, test } from 'vitest';
import { HEALTHY, OUTAGE, logOf, logPath } from '../recordings.js';
import { run } from './run.js';

test('replay lists the workloads to choose from', async () => {
  const { status, stdout, stderr } = await run(['replay', logPath(OUTAGE), logPath(HEALTHY)]);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/--workload:\n +pass +Rollout\/argo-canary-healthy\/web\n +fail +Rollout\/fault-786\/web/);
});

test('replay exits 0 whatever it finds, and labels a simulation', async () => {
  const { status, stdout } = await run(['replay', logPath(OUTAGE), '--as-version', '0.9.2']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^SIMULATION of .*as 0\.9\.2[^]*Lowest available +1 +10[^]*Assumes/);
  expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([]);
});

test('a simulation’s JSON has observed and simulated at the top', async () => {
  const { stdout } = await run(['replay', logPath(OUTAGE), '--simulate', '--format', 'json']);
  expect(JSON.parse(stdout)).toMatchObject({ observed: { lowestAvailable: 1 }, simulated: { lowestAvailable: 1 } });
});

test('logs turns stdin into pino’s lines', async () => {
  const { status, stdout } = await run(['logs', '-', '--format', 'json'], { input: logOf(OUTAGE).join('\n') });
  const lines = stdout
    .trimEnd()
    .split('\n')
    .map((line): unknown => JSON.parse(line));
  expect(status).toBe(0);
  expect(lines).toContainEqual(
    expect.objectContaining({
      level: 30,
      time: Date.parse('2026-12-25T11:37:10.159Z'),
      name: 'Rollout/fault-786/web',
      line: 937,
      findings: [expect.objectContaining({ role: 'cause' })],
    }),
  );
});
