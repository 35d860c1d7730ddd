// Holds the simulation against reality: with nothing changed, it should give the lowest count of pods that was recorded.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const CLI = join(import.meta.dirname, '../dist/cli.js');
const REQUIRED = 0.9;

const [folder] = process.argv.slice(2);
if (!folder || !existsSync(folder)) {
  console.error('Usage: node scripts/simulation-fidelity.js RECORDINGS_FOLDER');
  process.exit(2);
}

/** The simulated lowest, or the complaint if there is none. */
function simulate(watch, id) {
  const args = [CLI, 'replay', watch, '--workload', id, '--simulate', '--format', 'json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  return status === 0 ? JSON.parse(stdout).simulated.lowestAvailable : stderr.trim();
}

let [total, close] = [0, 0];
for (const path of readdirSync(folder, { recursive: true }).sort()) {
  const watch = join(folder, dirname(path), 'watch.jsonl.gz');
  if (basename(path) !== 'truth.json' || !existsSync(watch)) continue;
  const { workloads } = JSON.parse(readFileSync(join(folder, path), 'utf8'));
  for (const { kind, namespace, name, promises, lowestReady } of workloads) {
    // A Deployment with no replicas only lends its template to a Rollout.
    if (!['Rollout', 'Deployment'].includes(kind) || !promises.some(({ desired }) => desired)) continue;
    const lowest = simulate(watch, `${kind}/${namespace}/${name}`);
    total++;
    if (typeof lowest === 'number' && lowestReady !== null && Math.abs(lowest - lowestReady) <= 1) close++;
    else console.log(`${dirname(path)} ${kind}/${name}: recorded ${lowestReady}, simulated ${lowest}`);
  }
}

const share = total ? close / total : 0;
console.log(`${close} of ${total} within one pod (${(share * 100).toFixed(1)}%)`);
process.exitCode = share >= REQUIRED ? 0 : 1;
