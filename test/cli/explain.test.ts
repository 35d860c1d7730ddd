import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { pageOf } from '../../src/api/explain.js';
import { pageAsText } from '../../src/output/text/page.js';
import { RULES } from '../../src/rules/index.js';
import { run } from './run.js';

const ROOT = join(import.meta.dirname, '../..');

const explain = (...args: string[]) => run(['explain', ...args]);

test.each(RULES)('$id has a page that fits a terminal, and a row in the index', async ({ id }) => {
  const page = await pageOf(id);
  expect(page.match(/^#+ .*/gm)).toEqual([
    `# ${id}`,
    '## Example',
    '## Thresholds',
    '## Not reported',
    '## What to do',
  ]);
  const lines = pageAsText(page, false).split('\n');
  expect(lines.filter((line) => line.length > 80 || /`|\]\(/.test(line))).toEqual([]);
  expect(readFileSync(join(ROOT, 'docs/rules.md'), 'utf8')).toContain(`(rules/${id}.md)`);
});

test('prints a page, which the package ships', async () => {
  expect(await explain('stalled')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^stalled\n[^]*WHAT TO DO/),
  });
  expect(manifest.files).toContain('docs');
});

test('lists the rules when given none', async () => {
  const { stdout } = await explain();
  for (const { id } of RULES) expect(stdout).toMatch(new RegExp(`^${id} +[A-Z]`, 'm'));
});

test.each(['stuck', '../replay'])('exits 2 and names the rules when given %s', async (name) => {
  const { status, stdout, stderr } = await explain(name);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(`There is no rule named “${name}”. The rules are availability-dip, `);
});

test('a known fault is told by its number, and listed for the releases that have it', async () => {
  expect((await run(['explain', '3077'])).stdout).toMatch(/1\.1\.0 to 1\.6\.0; fixed in 1\.6\.1/);
  const listed = async (version: string) =>
    (await run(['explain', '--argo-version', version])).stdout.includes('#3077');
  expect([await listed('1.6.0'), await listed('1.6.1')]).toEqual([true, false]);
  expect((await run(['explain', '1'])).status).toBe(2);
});
