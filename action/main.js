// The GitHub Action. It imports no package, since it runs before any is installed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { argumentsOf } from './arguments.js';
import { build } from './build.js';

const COULD_NOT_RUN = 2;

async function main({ ROLLOUT_REPLAY_INPUTS, ...env }) {
  const folder = mkdtempSync(join(env.RUNNER_TEMP, 'rollout-replay.'));
  const paths = { report: join(folder, 'report.json'), recording: join(folder, 'deploy.jsonl.gz') };
  const args = argumentsOf(JSON.parse(ROLLOUT_REPLAY_INPUTS), paths);

  const child = spawn(process.execPath, [build(args, env.RUNNER_TEMP), ...args], { env, stdio: 'inherit' });
  // A runner signals only this process when the job is cancelled, and the recording has yet to be closed.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
  const [status] = await once(child, 'exit');

  const outputs = Object.entries(paths).filter(([, path]) => existsSync(path));
  if (existsSync(paths.report)) outputs.unshift(['verdict', JSON.parse(readFileSync(paths.report, 'utf8')).verdict]);
  appendFileSync(env.GITHUB_OUTPUT, outputs.map(([name, value]) => `${name}=${value}\n`).join(''));
  return status ?? COULD_NOT_RUN;
}

process.exitCode = await main(process.env).catch((error) => {
  console.log(`::error title=rollout-replay::${error.message.split('\n')[0]}`);
  return COULD_NOT_RUN;
});
