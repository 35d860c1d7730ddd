import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { folderWith } from '../parsers/input/fixtures.js';

const ROOT = join(import.meta.dirname, '../..');
const { steps } = (parse(readFileSync(join(ROOT, 'action.yml'), 'utf8')) as { runs: { steps: { run: string }[] } })
  .runs;

const sample = (name: string): string => readFileSync(join(ROOT, `samples/timeline/open-${name}.jsonl`), 'utf8');

/** The last step, as a runner starts it. */
function runAction(files: Record<string, string>, inputs: Record<string, string>) {
  const cwd = folderWith({ ...files, outputs: '', summary: '' });
  const runner = {
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_OUTPUT: 'outputs',
    GITHUB_STEP_SUMMARY: 'summary',
    RUNNER_TEMP: cwd,
  };
  const { status, stdout } = spawnSync('bash', ['-eo', 'pipefail', '-c', steps.at(-1)?.run ?? ''], {
    cwd,
    env: { ...process.env, ...runner, SPEC: '', ARGS: '', ...inputs },
    encoding: 'utf8',
  });
  const read = (name: string): string => readFileSync(join(cwd, name), 'utf8');
  return { status, stdout, outputs: read('outputs'), summary: read('summary'), files: readdirSync(cwd) };
}

test('pastes no expression into a script', () => {
  expect(steps.filter(({ run }) => run.includes('${{'))).toEqual([]);
});

test('fails the step, annotates, and still sets its outputs', () => {
  const name = '-a b $(touch ran).jsonl';
  const result = runAction({ [name]: sample('deep-cut') }, { FILES: `${name}\n`, ARGS: '--output=junit=junit.xml\n' });
  expect(result.status).toBe(1);
  expect(result.stdout).toContain(`::error file=${name},line=4,`);
  expect(result.outputs).toMatch(/^verdict=fail\nreport=.*report\.json\n$/);
  expect(result.summary).toMatch(/^## rollout-replay: .*FAIL/);
  expect(result.files).toContain('junit.xml');
  expect(result.files).not.toContain('ran');
});

test('passes a healthy rollout', () => {
  const { status, outputs } = runAction({ 'deploy.jsonl': sample('healthy') }, { FILES: 'deploy.jsonl' });
  expect([status, outputs.split('\n')[0]]).toEqual([0, 'verdict=pass']);
});

test('fails with no verdict if a file is missing', () => {
  expect(runAction({}, { FILES: 'deploy.jsonl' })).toMatchObject({ status: 2, outputs: '' });
});
