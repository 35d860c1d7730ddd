import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { ROW_FORMATS, type RowFormat } from '../output/rows.js';
import { examples } from './options.js';

const EXAMPLES = examples(
  'rollout-replay sql --db history.duckdb "show tables"',
  'rollout-replay sql --db history.duckdb "select workload, revision, outcome from updates"',
  'rollout-replay sql --db history.duckdb --format csv "select * from findings" > findings.csv',
);

export function register(program: Command): void {
  program
    .command('sql')
    .description('run a read-only query on a database')
    .argument('<query>', "one SELECT, in DuckDB's SQL")
    .requiredOption('--db <file>', 'a database made by ingest')
    .addOption(
      new Option('--format <format>', 'how to print the rows').choices(Object.keys(ROW_FORMATS)).default('table'),
    )
    .addHelpText('after', EXAMPLES)
    .action(async (query: string, { db, format }: { db: string; format: RowFormat }) => {
      const { sql } = await import('../sql.js');
      await sql(query, db, (rows) => pipeline(ROW_FORMATS[format](rows), process.stdout, { end: false }));
    });
}
