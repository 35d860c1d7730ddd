// What only a real process shows: its exit code, its signals and its pipes.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { folderWith } from '../parsers/input/fixtures.js';

const LOG = readFileSync('samples/argo/outage/controller.log', 'utf8');

const node = (...args: string[]) => spawnSync(process.execPath, args, { input: LOG, encoding: 'utf8' });

it.each([
  ['samples/timeline/healthy.json', 0],
  ['-', 1],
  ['absent.log', 2],
  ['--no-such-flag', 2],
])('check %s exits %i', (input, status) => {
  expect(node('dist/cli.js', 'check', input).status).toBe(status);
});

it.each(['docs', 'schemas'])('what scripts/%s.js generates is up to date', (script) => {
  expect(node(`scripts/${script}.js`, '--check')).toMatchObject({ status: 0, stderr: '' });
});

it.each(['check', 'ingest'])('ends quietly at Ctrl-C: %s', { timeout: 30_000 }, async (command) => {
  const db = command === 'ingest' ? ['--db', join(folderWith({}), 'db')] : [];
  const child = spawn(process.execPath, ['dist/cli.js', command, '-', ...db]);
  const complaints = child.stderr.toArray();
  // It is more than a pipe holds, so the command has begun to read by the time it is written.
  await new Promise((written) => child.stdin.write(LOG.repeat(10), written));
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect(await complaints).toEqual([]);
});

it.each([
  [['check', '--follow'], 'revision 1: completed', 1, 'Availability fell to 1 of 10'],
  [['logs'], 'Starting Rollout workers', 0, 'error availability-dip'],
])('%j prints while its pipe is open, and sums up at Ctrl-C', async (command, early, status, late) => {
  const child = spawn(process.execPath, ['dist/cli.js', ...command, '-']);
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (printed += text));
  child.stdin.write(LOG);
  await vi.waitUntil(() => printed.includes(early), { timeout: 60_000 });
  printed = '';
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([status, null]);
  expect(printed).toContain(late);
});
