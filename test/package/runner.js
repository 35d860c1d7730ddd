// Runs action.yml's steps as a GitHub runner does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

/** `path` holds the Action, and `temp` lasts for the job. Resolves when the step ends; `onStart` gets its process. */
export async function runAction(inputs, { path, workspace, temp, env = {}, onStart = (child) => child }) {
  const action = parse(readFileSync(join(path, 'action.yml'), 'utf8'));
  const unknown = Object.keys(inputs).filter((name) => !(name in action.inputs));
  if (unknown.length) throw new Error(`The Action has no input ${unknown}.`);
  const values = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, inputs[name] ?? '']));
  const [step] = action.runs.steps;
  const evaluate = (text) => text.replace('${{ toJSON(inputs) }}', () => JSON.stringify(values, null, 2));

  const files = mkdtempSync(join(temp, 'step-'));
  for (const name of ['output', 'summary']) writeFileSync(join(files, name), '');
  const child = spawn(step.shell, ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
    cwd: workspace,
    env: {
      ...process.env,
      ...env,
      ...Object.fromEntries(Object.entries(step.env).map(([name, text]) => [name, evaluate(text)])),
      GITHUB_ACTION_PATH: path,
      GITHUB_WORKSPACE: workspace,
      GITHUB_OUTPUT: join(files, 'output'),
      GITHUB_STEP_SUMMARY: join(files, 'summary'),
      RUNNER_TEMP: temp,
    },
  });
  onStart(child);
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (printed[name] += text));
  const [status] = await once(child, 'close');

  const read = (name) => readFileSync(join(files, name), 'utf8');
  const outputs = Object.fromEntries(
    [...read('output').matchAll(/^(\w+)=(.*)$/gm)]
      .map(([, name, value]) => [name, value])
      .filter(([name]) => action.outputs[name]?.value === `\${{ steps.${step.id}.outputs.${name} }}`),
  );
  return { status, ...printed, outputs, summary: read('summary') };
}
