import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../parsers/input/fixtures.js';
import { run as runCommand } from './run.js';

const ROOT = join(import.meta.dirname, '../..');
const TIMELINE = readFileSync(join(ROOT, 'samples/timeline/open-deep-cut.jsonl'), 'utf8');

async function run(flags: string, files: Record<string, string> = {}) {
  const cwd = folderWith({ 'deploy.jsonl': TIMELINE, summary: 'Earlier.\n', ...files });
  const env = { GITHUB_STEP_SUMMARY: 'summary', GITHUB_WORKSPACE: '', CI_PROJECT_DIR: '' };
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
  ['--output junit=summary/report.xml', 'cannot be written'],
  ['--output junit=./deploy.jsonl', 'one of the inputs'],
])('exits 2 for %s', async (flags, complaint) => {
  const { status, stdout, stderr, read } = await run(flags);
  expect([status, stdout, read('deploy.jsonl')]).toEqual([2, '', TIMELINE]);
  expect(stderr).toContain(complaint);
});

test('keeps the job’s summary within GitHub’s limit', async () => {
  const limit = 1024 * 1024;
  const { read } = await run('--format github --all', { summary: 'x'.repeat(limit - 500) });
  expect(Buffer.byteLength(read('summary'))).toBeLessThanOrEqual(limit);
  expect(read('summary').slice(limit - 500)).toMatch(/^## rollout-replay: .*FAIL[^]*The rest does not fit/);
});

test('tells a pipeline why there is no report, in place of an earlier one', async () => {
  const earlier = { 'old.xml': (await run('--format junit')).stdout };
  const { status, stdout, read } = await run(
    'absent.log --format github --output junit=old.xml --output junit=out/new.xml',
    earlier,
  );
  expect([status, stdout]).toEqual([2, expect.stringMatching(/^::error title=rollout-replay::.*absent\.log.*\n$/)]);
  expect(read('out/new.xml')).toMatch(/errors="1"[^]*<error [^>]*>.*absent\.log/);
  expect(read('old.xml')).toBe(read('out/new.xml'));
});
