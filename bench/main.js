// `npm run bench [-- CASE...]`: times the product beside its peers on the same files, and checks its answers.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { casesIn } from './cases.js';
import { isInstalled, measure } from './measure.js';

const folder = mkdtempSync(join(tmpdir(), 'rollout-replay-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true })).on('SIGINT', () => process.exit(130));

const cases = casesIn(folder);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(cases);
if (!chosen.every((name) => Object.hasOwn(cases, name))) {
  console.error(`The cases are: ${Object.keys(cases).join(' ')}`);
  process.exit(2);
}

const measured = new Map();
async function figuresOf(run, times) {
  if (!measured.has(run)) measured.set(run, await measure(run, times));
  return measured.get(run);
}

const inWords = ({ seconds, bytes }) => `${seconds.toFixed(2)} s${bytes ? `, ${Math.round(bytes / 1e6)} MB` : ''}`;

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}\n`);
console.log('| Work | Ours | Beside | Its | Time | Memory | Target |\n|---|---|---|---|---|---|---|');
for (const name of chosen) {
  for (const row of await cases[name]()) {
    const [peer] = row.beside.argv;
    if (!isInstalled(peer)) {
      console.error(`Skipped "${row.name}": ${peer} is not on the PATH.`);
      continue;
    }
    const [own, other] = [await figuresOf(row.run, row.times), await figuresOf(row.beside, Math.max(3, row.times))];
    const ratio = own.seconds / other.seconds;
    const met = ratio <= row.target && own.bytes <= (row.memory ?? Infinity);
    const target = `≤ ${row.target}×${row.memory ? `, ${row.memory / 1e6} MB` : ''}: ${met ? 'met' : 'missed'}`;
    const memory = own.bytes && other.bytes ? `${(own.bytes / other.bytes).toFixed(1)}×` : '';
    console.log(
      `| ${[row.name, inWords(own), row.against, inWords(other), `${ratio.toFixed(2)}×`, memory, target].join(' | ')} |`,
    );
  }
}
