import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { OUTAGE, logPath } from '../recordings.js';

const ROOT = join(import.meta.dirname, '../..');

const run = (...args: string[]) =>
  spawnSync(process.execPath, [join(ROOT, 'dist/cli.js'), ...args], { cwd: import.meta.dirname, encoding: 'utf8' });

test('query lists the questions, and shows their SQL, which the package ships', () => {
  expect(run('query').stdout).toMatch(/^slow-steps +Which steps.*\n +--param top=10 /m);
  expect(run('query', 'dips', '--show').stdout).toBe(readFileSync(join(ROOT, 'queries/dips.sql'), 'utf8'));
  expect(manifest.files).toContain('queries');
});

test('query answers straight from a file', () => {
  const { stdout } = run('query', 'dips', logPath(OUTAGE), '--format', 'json');
  expect(JSON.parse(stdout)).toMatchObject([{ floor: 10, lowest_available: 1 }]);
}, 30_000);

test('schema needs no database', () => {
  expect(run('schema').stdout).toMatch(/^spec_changes +One row/m);
  expect(run('schema', 'updates').stdout).toMatch(/^started_at +TIMESTAMP_NS +When it began/m);
  expect(run('schema', 'update')).toMatchObject({ status: 2, stderr: expect.stringContaining('They are') });
});
