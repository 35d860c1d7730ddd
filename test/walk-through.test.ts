// Runs each command in the walk-through, and holds it to the output shown there. `…` stands for lines left out.
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from './cli/run.js';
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

test.each(steps)('$command', async ({ command, shown }) => {
  const cwd = folderWith({});
  symlinkSync(join(ROOT, 'samples'), join(cwd, 'samples'));
  const args = command.split(' ');
  const { status, stdout, stderr } = await run(args, { cwd });
  expect(status, stderr).toBe(args[0] === 'check' ? 1 : 0);
  for (const part of shown.split(/^…\n/m)) expect(stdout).toContain(part);
  if (args.includes('-o')) expect(existsSync(join(cwd, args[args.indexOf('-o') + 1]!))).toBe(true);
});
