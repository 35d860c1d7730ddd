import { mkdirSync, readdirSync, readFileSync } from 'node:fs';

import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { writing } from '../../src/store/database.js';
import { OUTAGE, fileOf, logPath, manifestOf } from '../recordings.js';
import { scratch } from '../store/scratch.js';
import { run as runCommand } from './run.js';

const run = (args: string[], options = {}) => runCommand(['sql', ...args], options);

async function emptyDatabase(): Promise<string> {
  const db = scratch('history.duckdb');
  await writing(db, async () => {});
  return db;
}

test('runs a query from a file straight on records and manifests, and leaves nothing behind', async () => {
  const TMPDIR = scratch('tmp');
  mkdirSync(TMPDIR);
  const query = fileOf(['select distinct replicas_source from updates where started_at > $since;']);
  const files = [logPath(OUTAGE), '--spec', fileOf([manifestOf(OUTAGE)])];
  const result = await run(['--file', query, ...files, '--param', 'since=2020-01-01', '--format', 'csv'], {
    env: { TMPDIR },
  });
  expect(result).toMatchObject({ status: 0, stdout: 'replicas_source\ngiven\n' });
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test('reads the query from stdin, and takes the format from the name of the output', async () => {
  const output = scratch('out.json');
  expect((await run(['--db', await emptyDatabase(), '-o', output], { input: 'select 1 as n' })).status).toBe(0);
  expect(JSON.parse(readFileSync(output, 'utf8'))).toEqual([{ n: 1 }]);
});

test('Parquet keeps every row, digit and nanosecond', async () => {
  const output = scratch("it's.parquet");
  const query = `select range as "a""b", 9007199254740993::hugeint as big, make_timestamp_ns(1602590976123456789) as t,
    [{n: 1}] as list, '{}'::json as facts, null as nothing from range($n::bigint)`;
  expect((await run([query, '--db', await emptyDatabase(), '--param', 'n=5000', '-o', output])).stderr).toBe('');
  const connection = await (await DuckDBInstance.create()).connect();
  const read = 'select count(*), max(big)::varchar, max(epoch_ns(t)), max(list[1].n) from read_parquet($1)';
  expect((await connection.runAndReadAll(read, [output])).getRows()).toEqual([
    [5000n, '9007199254740993', 1602590976123456789n, 1],
  ]);
});

test('a wrong call exits 2 and says the way out', async () => {
  const db = await emptyDatabase();
  for (const [args, message] of [
    [['select 1'], /name some files, or give --db/],
    [['select 1', db, '--db', db], /not both/],
    [['select 1', '--db', db, '--format', 'parquet'], /-o FILE/],
    [['select 1', '--db', db, '-o', db], /left as it is/],
    [['select 1', '--db', db, '-o', scratch('absent/out.csv')], /Cannot write .*out\.csv/],
    [['select 1', '--db', db, '-o', scratch('absent/out.parquet')], /Cannot use .*out\.parquet/],
    [['select 1', '--db', db, '--param', 'n'], /name=value/],
    [['--file', scratch('absent.sql'), '--db', db], /Cannot read the query in .*absent\.sql/],
  ] as const) {
    const { status, stderr } = await run([...args]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  }
}, 60_000);
