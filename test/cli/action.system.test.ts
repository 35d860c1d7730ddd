import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runAction } from '../package/runner.js';
import { folderWith } from '../parsers/input/fixtures.js';

const ROOT = join(import.meta.dirname, '../..');

const sample = (name: string): string => readFileSync(join(ROOT, `samples/timeline/open-${name}.jsonl`), 'utf8');

async function run(inputs: Record<string, string>, files: Record<string, string> = {}, path = ROOT) {
  const workspace = folderWith(files);
  const result = await runAction(inputs, { path, workspace, temp: folderWith({}) });
  return { ...result, files: readdirSync(workspace) };
}

/** What the command is called with, without its temporary paths. */
async function callOf(inputs: Record<string, string>): Promise<string[]> {
  const copied = ['action.yml', 'package.json', ...readdirSync(join(ROOT, 'action')).map((file) => `action/${file}`)];
  const path = folderWith({
    ...Object.fromEntries(copied.map((file) => [file, readFileSync(join(ROOT, file), 'utf8')])),
    'dist/cli.js': 'console.log(JSON.stringify(process.argv.slice(2)))',
  });
  return JSON.parse((await run(inputs, {}, path)).stdout).filter((arg: string) => !/^--(out|format)/.test(arg));
}

test('pastes no expression into a script', () => {
  expect(readFileSync(join(ROOT, 'action.yml'), 'utf8').split(/^ +run: (?=\S)/m)[1]).not.toContain('${{');
});

test('fails the step, annotates, and still sets its outputs', async () => {
  const name = '-a b $(touch ran).jsonl';
  const result = await run({ files: `${name}\n`, args: '--output=junit=junit.xml\n' }, { [name]: sample('deep-cut') });
  expect(result.status).toBe(1);
  expect(result.stdout).toContain(`::error file=${name},line=4,`);
  expect(result.outputs).toEqual({ verdict: 'fail', report: expect.stringMatching(/report\.json$/) });
  expect(result.summary).toMatch(/^## rollout-replay: .*FAIL/);
  expect(result.files).toContain('junit.xml');
  expect(result.files).not.toContain('ran');
});

test('passes a healthy rollout', async () => {
  const { status, outputs } = await run({ files: 'deploy.jsonl' }, { 'deploy.jsonl': sample('healthy') });
  expect([status, outputs.verdict]).toEqual([0, 'pass']);
});

test.each<[Record<string, string>, string]>([
  [{ files: 'deploy.jsonl' }, 'deploy.jsonl'],
  [{}, 'Give the input run'],
  [{ run: 'touch ran', files: 'a' }, 'files does not go with run'],
  [{ files: 'a', soak: '2m' }, 'soak does not go with files'],
  [{ run: 'touch ran', 'fail-fast': 'no' }, 'true or false'],
])('says why it has no verdict for %j', async (inputs, why) => {
  const { status, outputs, stdout, files } = await run(inputs);
  expect([status, outputs, files]).toEqual([2, {}, []]);
  expect(stdout).toMatch(new RegExp(`^::error .*${why}`));
});

test.each<[Record<string, string>, string[]]>([
  [
    { run: 'a "$B"\nc\n', namespace: 'shop', 'only-in': 'a b.yaml\nc.yaml\n', soak: '2m' },
    [
      ...['record', '--check', '--allow-no-change', '--fail-fast', '--namespace=shop'],
      ...['--only-in=a b.yaml', '--only-in=c.yaml', '--soak=2m', '--timeout=30m'],
      ...['--', 'bash', '-eo', 'pipefail', '-c', 'a "$B"\nc\n'],
    ],
  ],
  [
    { for: 'Rollout/web', image: 'web:2', timeout: '1h', 'allow-no-change': 'false', 'fail-fast': 'false' },
    ['record', '--check', '--for=Rollout/web', '--image=web:2', '--timeout=1h', '--'],
  ],
  [{ files: 'a\nb', spec: 'c' }, ['check', '--spec=c', '--', 'a', 'b']],
  [{ args: '--db=a' }, ['check', '--db=a', '--']],
  [
    { verify: 'a\nb', 'argo-version': '1.9', args: '--fail-on=note' },
    ['verify', '--argo-version=1.9', '--fail-on=note', '--', 'a', 'b'],
  ],
])('calls the command for %j', async (inputs, call) => {
  expect(await callOf(inputs)).toEqual(call);
});
