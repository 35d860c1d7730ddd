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
import * as verify from './verify.js';
import * as watch from './watch.js';
import * as why from './why.js';
import { InputError } from '../core/errors.js';
import { printError } from './formats.js';
import { complain } from './terminal.js';

const COMMANDS = [
  verify,
  why,
  check,
  watch,
  record,
  replay,
  logs,
  report,
  ingest,
  forget,
  sql,
  query,
  schema,
  exporting,
  explain,
];

// Node and commander both exit 1 when something goes wrong, which here would mean a violation.
const COULD_NOT_RUN = 2;

export function createProgram(): Command {
  const program = new Command('rollout-replay')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride();
  for (const command of COMMANDS) command.register(program);
  return program;
}

function messageOf(error: unknown): string {
  if (error instanceof InputError) return error.message;
  if (process.env.ROLLOUT_REPLAY_DEBUG && error instanceof Error) return error.stack ?? error.message;
  return `rollout-replay could not go on: ${String(error)}\nIf that looks like a bug, ROLLOUT_REPLAY_DEBUG=1 shows where it is.`;
}

/** Tells the user what went wrong, and returns the exit code. */
export function explainFailure(error: unknown, program: Command): number {
  if (error instanceof CommanderError) return error.exitCode && COULD_NOT_RUN;
  const message = messageOf(error);
  complain(message);
  const running = program.commands.find((command) => command.name() === program.args[0]);
  if (running) printError(message, running);
  return COULD_NOT_RUN;
}
