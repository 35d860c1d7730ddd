#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { InputError } from '../domain/errors.js';
import * as check from './check.js';
import * as ingest from './ingest.js';
import * as sql from './sql.js';
import { complain } from './terminal.js';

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

const program = new Command('rollout-replay')
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride();
for (const command of [check, ingest, sql]) command.register(program);
await program.parseAsync().catch(fail);
