import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { OUTAGE, logPath } from '../recordings.js';
import { run as runCommand } from './run.js';

const ROOT = join(import.meta.dirname, '../..');

const run = (...args: string[]) => runCommand(args, { cwd: import.meta.dirname });

test('query lists the questions, and shows their SQL, which the package ships', async () => {
  expect((await run('query')).stdout).toMatch(/^slow-steps +Which steps.*\n +--param top=10 /m);
  expect((await run('query', 'dips', '--show')).stdout).toBe(readFileSync(join(ROOT, 'queries/dips.sql'), 'utf8'));
  expect(manifest.files).toContain('queries');
});

test('query answers straight from a file', async () => {
  const { stdout } = await run('query', 'dips', logPath(OUTAGE), '--format', 'json');
  expect(JSON.parse(stdout)).toMatchObject([{ floor: 10, lowest_available: 1 }]);
}, 30_000);

test('schema needs no database', async () => {
  expect((await run('schema')).stdout).toMatch(/^spec_changes +One row/m);
  expect((await run('schema', 'updates')).stdout).toMatch(/^started_at +TIMESTAMP_NS +When it began/m);
  expect(await run('schema', 'update')).toMatchObject({ status: 2, stderr: expect.stringContaining('They are') });
});

test.each([
  [['-n', 'fault-786', '--cluster', 'eu', '--since', '2026-12-25', '--until', '2026-12-26'], [{ cluster: 'eu' }]],
  [['-n', 'other'], []],
])('query takes %j', { timeout: 30_000 }, async (flags, rows) => {
  const { stdout } = await run('query', 'dips', logPath(OUTAGE), '--format', 'json', ...flags);
  expect(JSON.parse(stdout)).toMatchObject(rows);
});
