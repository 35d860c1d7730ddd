// Holds the manual to the product: each command shown with its output is run, and each link is followed.
import { existsSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from './cli/run.js';
import { folderWith } from './parsers/input/fixtures.js';

const ROOT = join(import.meta.dirname, '..');

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'samples/README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];

const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8');

const examplesIn = (page: string) =>
  [...textOf(page).matchAll(/^\$ rollout-replay (.*)\n([^]*?)^```/gm)].map(([, command = '', shown = '']) => ({
    args: command.split(' '),
    command,
    shown,
  }));

test('the walk-through goes from the verdict to the report', () => {
  const commands = examplesIn('docs/walk-through.md').map(({ args }) => args[0]);
  expect([...new Set(commands)]).toEqual(['check', 'logs', 'replay', 'report']);
});

// `…` stands for lines left out.
test.each(['README.md', 'docs/walk-through.md'].flatMap(examplesIn))('$command', async ({ args, shown }) => {
  const cwd = folderWith({});
  symlinkSync(join(ROOT, 'samples'), join(cwd, 'samples'));
  const { status, stdout, stderr } = await run(args, { cwd });
  expect(status, stderr).toBe(['check', 'verify'].includes(args[0]!) ? 1 : 0);
  for (const part of shown.split(/^…\n/m)) expect(stdout).toContain(part);
  if (args.includes('-o')) expect(existsSync(join(cwd, args[args.indexOf('-o') + 1]!))).toBe(true);
});

const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/^#+ |[^\w -]/g, '')
    .replaceAll(' ', '-');

test('every link leads to a file, and to a heading in it', () => {
  const broken = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        if (!existsSync(join(ROOT, target))) return true;
        return (
          anchor &&
          !textOf(target)
            .match(/^#+ .*/gm)
            ?.map(anchorOf)
            .includes(anchor)
        );
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
