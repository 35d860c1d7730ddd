// npm run fuzz [seconds] [seed]: spoils the samples and fixtures, and expects a report or an InputError, soon.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { build } from 'esbuild';
import { writeCase } from './cases.js';

const PATIENCE_SECONDS = 5;
const HEAP_MB = 512;
const BUNDLE = './node_modules/.cache/fuzz/worker.mjs';

const [seconds = 60, firstSeed = Date.now() % 1e9] = process.argv.slice(2).map(Number);
if (!(seconds >= 0 && Number.isInteger(firstSeed))) {
  console.error('Usage: npm run fuzz [seconds] [seed]');
  process.exit(2);
}

// A thread can be stopped in the middle of an endless loop, and can run out of memory by itself.
let worker;
async function faultOf(files) {
  worker ??= new Worker(BUNDLE, { resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } });
  worker.postMessage(files);
  try {
    return (await once(worker, 'message', { signal: AbortSignal.timeout(PATIENCE_SECONDS * 1000) }))[0];
  } catch (error) {
    await worker.terminate();
    worker = undefined;
    return error.name === 'AbortError' ? `No answer in ${PATIENCE_SECONDS} seconds` : String(error);
  }
}

await build({
  entryPoints: ['fuzz/worker.js'],
  outfile: BUNDLE,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});
const scratch = mkdtempSync(join(tmpdir(), 'rollout-replay-fuzz-'));
const deadline = Date.now() + seconds * 1000;
let [seed, faults] = [firstSeed, 0];
do {
  const folder = join(scratch, String(seed));
  const { story, inputs, spec } = writeCase(seed, folder);
  const fault = await faultOf({ inputs, spec });
  if (fault) {
    faults++;
    const call = [...inputs, ...spec.map((file) => `--spec ${file}`)].join(' ');
    console.log(
      `${story}\n${fault.split('\n', 4).join('\n')}\n  npm run fuzz 0 ${seed}\n  dist/cli.js check ${call}\n`,
    );
  } else rmSync(folder, { recursive: true });
  seed++;
} while (Date.now() < deadline);

await worker?.terminate();
if (!faults) rmSync(scratch, { recursive: true });
console.log(`${seed - firstSeed} inputs from seed ${firstSeed}; ${faults} failed.`);
process.exitCode = faults ? 1 : 0;
