import { createReadStream } from 'node:fs';
import { realpath, writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { QueryOptions } from '../api/answer.js';
import type { Params } from '../api/sql.js';
import { InputError } from '../core/errors.js';
import { ROW_FORMATS, type RowFormat } from '../output/rows.js';
import { examples, repeatable, timeZone } from './options.js';
import { eraseProgress, withProgress } from './progress.js';
import { complain } from './terminal.js';

const EXAMPLES = examples(
  'rollout-replay sql "select workload, revision, outcome from updates" controller.log',
  'rollout-replay sql --db history.duckdb "show tables"',
  'rollout-replay sql --db history.duckdb --file dips.sql --since 2026-03-01 -n shop',
  'rollout-replay sql --db fleet/ "from findings" -o findings.parquet',
);

type ResultFormat = RowFormat | 'parquet';

const EXTENSIONS: Record<string, ResultFormat> = {
  '.json': 'json',
  '.csv': 'csv',
  '.md': 'markdown',
  '.parquet': 'parquet',
};

export interface QueryFlags extends QueryOptions {
  format?: ResultFormat;
  output?: string;
}

/** What every command that runs a query takes, after its own first argument. */
export const withQueryOptions = (command: Command): Command =>
  command
    .argument('[inputs...]', 'files or folders to query, instead of --db; - is stdin')
    .option('--db <path>', 'a database made by ingest, or a folder made by export')
    .option('--spec <file>', 'manifests that give the settings as first applied (repeatable)', repeatable)
    .addOption(timeZone())
    .option('--cluster <name>', 'only this cluster; files are taken to be from it')
    .option('-n, --namespace <name>', 'only this namespace (repeatable)', repeatable)
    .option('--since <time>', 'only what began from this date or time on (UTC)')
    .option('--until <time>', 'only what began before this date or time (UTC)')
    .option('--param <name=value>', 'the value of $name in the query (repeatable)', addParam)
    .addOption(
      new Option('--format <format>', 'default: by the name of --output, or table').choices([
        ...Object.keys(ROW_FORMATS),
        'parquet',
      ]),
    )
    .option('-o, --output <file>', 'write to this file, instead of stdout');

function addParam(pair: string, earlier: Params = {}): Params {
  const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as name=value.');
  return { ...earlier, [name]: value };
}

/** Runs a query, and puts its rows where the options say. */
export async function runQuery(
  text: string,
  inputs: readonly string[],
  options: QueryFlags,
  isShipped = false,
): Promise<void> {
  const { sql, sqlToParquet, withDatabase } = await import('../api/sql.js');
  const { withTodaysColumns } = await import('../api/answer.js');
  const { param, output = '' } = options;
  const format = options.format ?? EXTENSIONS[extname(output).toLowerCase()] ?? 'table';
  if (format === 'parquet' && !output) throw new InputError('Parquet needs a file. Name it with -o FILE.');
  if (output) await refuseOverwriting(output, [options.db, ...inputs, ...(options.spec ?? [])]);
  const ask = (db: string): Promise<void> => {
    eraseProgress();
    if (format === 'parquet') return sqlToParquet(text, db, output, param, options);
    return sql(text, db, (rows) => write(ROW_FORMATS[format](rows), output), param, options);
  };
  await withProgress((onProgress) => {
    const reading = { ...options, onNotice: complain, onProgress };
    return withDatabase(inputs, reading, (db) => (isShipped ? withTodaysColumns(db, reading, ask) : ask(db)));
  });
}

async function refuseOverwriting(output: string, read: readonly (string | undefined)[]): Promise<void> {
  const [target, ...others] = await Promise.all(
    [output, ...read].filter((path) => path !== undefined).map((path) => realpath(path).catch(() => null)),
  );
  if (target && others.includes(target)) {
    throw new InputError(`${output} is what the query reads, and was left as it is. Give -o another file.`);
  }
}

async function write(pieces: AsyncIterable<string>, output: string): Promise<void> {
  if (!output) return pipeline(pieces, process.stdout, { end: false });
  await writeFile(output, pieces).catch((cause: unknown) => {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`Cannot write ${output} (${(cause as Error).message}). Give -o another file.`, { cause });
  });
}

export function register(program: Command): void {
  withQueryOptions(program.command('sql').argument('[query]', "one SELECT, in DuckDB's SQL; - or none is stdin"))
    .description('run a read-only query on a database, an export or files')
    .option('-f, --file <file>', 'read the query from this file')
    .addHelpText('after', EXAMPLES)
    .action(async (first: string | undefined, rest: string[], options: QueryFlags & { file?: string }) => {
      const inputs = options.file && first ? [first, ...rest] : rest;
      const given = options.file || first === '-' ? undefined : first;
      await runQuery(given ?? (await readQuery(options.file ?? '-', inputs)), inputs, options);
    });
}

async function readQuery(path: string, inputs: readonly string[]): Promise<string> {
  if (path === '-' && (process.stdin.isTTY || inputs.includes('-'))) {
    throw new InputError('Give the query as an argument, with --file, or on stdin if no records come that way.');
  }
  return textOf(path === '-' ? process.stdin : createReadStream(path)).catch((cause: unknown) => {
    throw new InputError(`Cannot read the query in ${path} (${(cause as Error).message}). Check --file.`, { cause });
  });
}
