// `npm start`: loads the samples into an embedded database, explains an outage from it, and asks it a question.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folder = mkdtempSync(join(tmpdir(), 'rollout-replay-'));
const db = join(folder, 'history.duckdb');

function show(expectedStatus, ...args) {
  const typed = args.map((arg) => (arg === db ? 'history.duckdb' : arg.includes(' ') ? `"${arg}"` : arg));
  console.log(`\n$ rollout-replay ${typed.join(' ')}\n`);
  const { status } = spawnSync(process.execPath, ['dist/cli.js', ...args], { stdio: 'inherit' });
  if (status !== expectedStatus) process.exitCode = 1;
}

try {
  show(
    0,
    'ingest',
    'samples/argo/outage/controller.log',
    'samples/timeline/early-stop.json',
    'samples/job/legal-review.json',
    '--db',
    db,
  );
  show(0, 'sql', 'select workload, revision, outcome, lowest_available from updates', '--db', db);
  show(1, 'check', '--db', db, '--workload', 'Rollout/web');
} finally {
  rmSync(folder, { recursive: true });
}
