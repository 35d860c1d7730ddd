// Runs each command in the walk-through, and holds it to the output shown there. `…` stands for lines left out.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from './parsers/input/fixtures.js';

const ROOT = join(import.meta.dirname, '..');

const steps = [
  ...readFileSync(join(ROOT, 'docs/walk-through.md'), 'utf8').matchAll(/^\$ rollout-replay (.*)\n([^]*?)^```/gm),
].map(([, command = '', shown = '']) => ({ command, shown }));

test('goes from the verdict to the report', () => {
  expect([...new Set(steps.map(({ command }) => command.split(' ')[0]))]).toEqual([
    'check',
    'logs',
    'replay',
    'report',
  ]);
});

test.each(steps)('$command', ({ command, shown }) => {
  const cwd = folderWith({});
  symlinkSync(join(ROOT, 'samples'), join(cwd, 'samples'));
  const args = command.split(' ');
  const run = spawnSync(process.execPath, [join(ROOT, 'dist/cli.js'), ...args], { cwd, encoding: 'utf8' });
  expect(run.status, run.stderr).toBe(args[0] === 'check' ? 1 : 0);
  for (const part of shown.split(/^…\n/m)) expect(run.stdout).toContain(part);
  if (args.includes('-o')) expect(existsSync(join(cwd, args[args.indexOf('-o') + 1]!))).toBe(true);
});
