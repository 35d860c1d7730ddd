#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import * as check from './check.js';
import * as explain from './explain.js';
import * as exporting from './export.js';
import * as forget from './forget.js';
import * as ingest from './ingest.js';
import * as logs from './logs.js';
import * as query from './query.js';
import * as record from './record.js';
import * as replay from './replay.js';
import * as report from './report.js';
import * as schema from './schema.js';
import * as sql from './sql.js';
import { InputError } from '../core/errors.js';
import { eraseProgress } from './progress.js';
import { complain } from './terminal.js';

// Left to itself, V8 lets garbage grow to three times what is in use before it collects any. And once a long
// segment has kept many objects, it makes all of their kind among the old, where they are costly to collect.
setFlagsFromString('--heap-growing-percent=150 --no-allocation-site-pretenuring');

// Node and commander both exit 1 when something goes wrong, which here would mean a violation.
const COULD_NOT_RUN = 2;

function fail(error: unknown): never {
  if (error instanceof CommanderError) process.exit(error.exitCode && COULD_NOT_RUN);
  if (error instanceof InputError) complain(error.message);
  else if (process.env.ROLLOUT_REPLAY_DEBUG && error instanceof Error) complain(error.stack ?? error.message);
  else
    complain(
      `rollout-replay could not go on: ${String(error)}\nIf that looks like a bug, ROLLOUT_REPLAY_DEBUG=1 shows where it is.`,
    );
  process.exit(COULD_NOT_RUN);
}

process.on('uncaughtException', fail);
// A reader that has seen enough, such as `head`, is no error; the verdict's exit code stands.
process.stdout.on('error', (error: NodeJS.ErrnoException) => (error.code === 'EPIPE' ? process.exit() : fail(error)));
// With nobody to hear complaints, the work still has to be done.
process.stderr.on('error', () => undefined);

/** Tidies up, and then dies of the signal: `process.exit` would wait for a query that is running. A shell sees 130. */
function interrupt(): void {
  eraseProgress();
  process.emit('exit', 130);
  process.kill(process.pid, 'SIGINT');
}

const program = new Command('rollout-replay')
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride()
  // A listener has to wait for a replay to pause, so there is one only where a database leaves scratch files.
  .hook('preAction', (_, command) => {
    if (command.getOptionValue('db') || ['sql', 'query'].includes(command.name())) process.once('SIGINT', interrupt);
  });
for (const command of [check, record, replay, logs, report, ingest, forget, sql, query, schema, exporting, explain])
  command.register(program);
await program.parseAsync().catch(fail);
