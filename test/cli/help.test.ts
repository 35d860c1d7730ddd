import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const CLI = join(import.meta.dirname, '../../dist/cli.js');

const helpOf = (...command: string[]): string =>
  execFileSync(process.execPath, [CLI, ...command, '--help'], { encoding: 'utf8' });

const commands = (
  helpOf()
    .split('Commands:')[1]
    ?.match(/(?<=^ {2})[a-z-]+/gm) ?? []
).filter((name) => name !== 'help');

test('lists the commands', () => {
  expect(commands).toEqual(expect.arrayContaining(['check', 'ingest', 'sql']));
});

test.each(commands)('%s --help has examples, which use flags that it has', (command) => {
  const [usage = '', examples = ''] = helpOf(command).split('Examples:');
  const calls = examples.match(new RegExp(`rollout-replay ${command}\\b.*?(?= -- | \\| |$)`, 'gm')) ?? [];
  expect(calls).not.toEqual([]);
  for (const flag of calls.join(' ').match(/(?<= )--[a-z][a-z-]*/g) ?? []) expect(usage).toContain(flag);
});
