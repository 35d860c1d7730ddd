import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export const isInstalled = (program) => !spawnSync(program, ['--version'], { stdio: 'ignore' }).error;

/** Linux keeps a process's peak; elsewhere memory is not measured. */
function peakOf(pid) {
  try {
    return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024;
  } catch {
    return 0;
  }
}

/** A run is `{ argv, before?, verify? }`. Output is kept only where it is verified. */
export function runOnce({ argv: [program, ...args], before, verify }) {
  before?.();
  const began = performance.now();
  const child = spawn(program, args, { stdio: ['ignore', verify ? 'pipe' : 'ignore', 'inherit'] });
  const output = [];
  child.stdout?.on('data', (chunk) => output.push(chunk));
  let bytes = 0;
  const watcher = setInterval(() => (bytes = Math.max(bytes, peakOf(child.pid))), 25);
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (status) => resolve({ status, seconds: (performance.now() - began) / 1000 }));
  })
    .finally(() => clearInterval(watcher))
    .then(({ status, seconds }) => {
      if (status !== 0 && !(verify && status === 1)) throw new Error(`${program} ${args.join(' ')} exited ${status}`);
      verify?.(Buffer.concat(output).toString());
      return { seconds, bytes };
    });
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The runs take turns, so that a machine that slows down slows all of them. */
export async function measureInTurn(runs, times) {
  const results = runs.map(() => []);
  for (let turn = 0; turn < times; turn++) for (const [i, run] of runs.entries()) results[i].push(await runOnce(run));
  return results.map((own) => ({
    seconds: median(own.map(({ seconds }) => seconds)),
    bytes: median(own.map(({ bytes }) => bytes)),
  }));
}
