import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../parsers/input/fixtures.js';
import { run as runCommand } from './run.js';

const ROOT = join(import.meta.dirname, '../..');
const TIMELINE = readFileSync(join(ROOT, 'samples/timeline/open-deep-cut.jsonl'), 'utf8');

async function run(flags: string) {
  const cwd = folderWith({ 'deploy.jsonl': TIMELINE, summary: 'Earlier.\n' });
  const env = { GITHUB_STEP_SUMMARY: 'summary' };
  const result = await runCommand(['check', 'deploy.jsonl', ...flags.split(' ')], { cwd, env });
  return { ...result, read: (name: string) => readFileSync(join(cwd, name), 'utf8') };
}

test('writes several formats in one run, each as it would be printed', async () => {
  const { status, stdout, read } = await run('--output junit=out/a=b.xml --output sarif=r.sarif');
  expect([status, /^FAIL/m.exec(stdout)?.[0]]).toEqual([1, 'FAIL']);
  expect(read('out/a=b.xml')).toBe((await run('--format junit')).stdout);
  expect(read('r.sarif')).toBe((await run('--format sarif')).stdout);
  expect(read('summary')).toBe('Earlier.\n');
});

test('adds to the job’s summary for github', async () => {
  const { stdout, read } = await run('--format github --output markdown=r.md');
  expect(stdout).toMatch(/^::error file=deploy\.jsonl,line=4,/);
  expect(read('summary')).toBe(`Earlier.\n${read('r.md')}\n`);
});

test.each([
  ['--output report.xml', 'FORMAT=FILE'],
  ['--output xml=report.xml', 'junit, sarif'],
  ['--output json=-', '--format json'],
  ['--output json=a --output junit=./a', 'a file of its own'],
  ['--output json=./deploy.jsonl', 'one of the inputs'],
  ['--output json=summary/report.json', 'cannot be written'],
])('exits 2 for %s', async (flags, complaint) => {
  const { status, stdout, stderr, read } = await run(flags);
  expect([status, stdout, read('deploy.jsonl')]).toEqual([2, '', TIMELINE]);
  expect(stderr).toContain(complaint);
});
