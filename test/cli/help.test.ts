import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.js';
import { run } from './run.js';

const commands = createProgram().commands.map((command) => command.name());

test('lists the commands', async () => {
  const { status, stdout } = await run(['--help']);
  expect(status).toBe(0);
  for (const name of commands) expect(stdout).toContain(`\n  ${name} `);
});

test.each(commands)('%s --help has examples, which use flags that it has', async (command) => {
  const [usage = '', examples = ''] = (await run([command, '--help'])).stdout.split('Examples:');
  const calls = examples.match(new RegExp(`rollout-replay ${command}\\b.*?(?= -- | \\| |$)`, 'gm')) ?? [];
  expect(calls).not.toEqual([]);
  for (const flag of calls.join(' ').match(/(?<= )--[a-z][a-z-]*/g) ?? []) expect(usage).toContain(flag);
});
