// `npm run bench [-- CASE...]`: times the product beside a release and its peers on the same files, and checks its answers.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { casesIn } from './cases.js';
import { isInstalled, measureInTurn } from './measure.js';

const folder = mkdtempSync(join(tmpdir(), 'rollout-replay-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true })).on('SIGINT', () => process.exit(130));

const cases = casesIn(folder);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(cases);
if (!chosen.every((name) => Object.hasOwn(cases, name))) {
  console.error(`The cases are: ${Object.keys(cases).join(' ')}`);
  process.exit(2);
}

const inWords = ({ seconds, bytes }) => `${seconds.toFixed(2)} s${bytes ? `, ${Math.round(bytes / 1e6)} MB` : ''}`;

function isAtHand({ name, run }) {
  const [program] = run.argv;
  if (!isInstalled(program)) console.error(`Skipped ${name}: ${program} is not on the PATH.`);
  return isInstalled(program);
}

/** A row of several runs shows the slowest. */
async function cellsOf({ name, runs, beside, target, memory, peers = [], times = 3 }) {
  const others = [beside, ...peers.filter(isAtHand)];
  const figures = await measureInTurn([...others.map(({ run }) => run), ...runs], times);
  const [own] = figures.slice(others.length).sort((a, b) => b.seconds - a.seconds);
  const ratios = others.map((other, i) => `${(own.seconds / figures[i].seconds).toFixed(2)}× ${other.name}`);
  const met = own.seconds / figures[0].seconds <= target && own.bytes <= (memory ?? Infinity);
  const limits = `≤ ${target}×${memory ? `, ${memory / 1e6} MB` : ''}`;
  return [name, inWords(own), ratios[0], `${limits}: ${met ? 'met' : 'missed'}`, ratios.slice(1).join(', ')];
}

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}\n`);
console.log('| Work | Time, memory | Ratio | Target | Peers |\n|---|---|---|---|---|');
for (const name of chosen)
  for (const row of await cases[name]()) console.log(`| ${(await cellsOf(row)).join(' | ')} |`);
