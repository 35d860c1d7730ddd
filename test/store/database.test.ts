import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { writing } from '../../src/store/database.js';
import { scratch, select } from './scratch.js';

const change = (db: string, statement = 'SELECT 1'): Promise<unknown> => writing(db, (c) => c.run(statement));
const ADD_SOURCE = 'INSERT INTO _store.sources (source) SELECT count(*) FROM sources';

async function expectRefused(db: string, message: RegExp): Promise<void> {
  const before = readFileSync(db);
  await expect(change(db)).rejects.toThrow(message);
  await expect(select(db, 'select 1')).rejects.toThrow(message);
  expect(readFileSync(db).equals(before)).toBe(true);
}

test('refuses a file that is no database', async () => {
  const db = scratch('report.json');
  writeFileSync(db, '{"formatVersion": 1}');
  await expectRefused(db, /report.json is not a rollout-replay database/);
});

test("refuses somebody else's database", async () => {
  const db = scratch('other.duckdb');
  const instance = await DuckDBInstance.create(db);
  const connection = await instance.connect();
  await connection.run('CREATE TABLE records AS SELECT 1');
  connection.closeSync();
  instance.closeSync();
  await expectRefused(db, /not a rollout-replay database/);
});

test('refuses a newer format', async () => {
  const db = scratch('history.duckdb');
  await change(db, 'UPDATE _store.meta SET format = 99');
  await expectRefused(db, /format 99.*Upgrade/);
});

test('a folder is no database', async () => {
  await expect(change(dirname(scratch('history.duckdb')))).rejects.toThrow(
    /is a folder.*only sql and query read an export/,
  );
});

test('reading makes no database', async () => {
  const db = scratch('absent.duckdb');
  await expect(select(db, 'select 1')).rejects.toThrow(/no history in .*absent.duckdb/);
  expect(existsSync(db)).toBe(false);
});

test('explains a folder that is not there', async () => {
  await expect(change(scratch('absent/history.duckdb'))).rejects.toThrow(/Cannot use .*absent.history.duckdb/);
});

test.each(["it's.json", '_other.csv'])('begins in an empty file named %s', async (name) => {
  const db = scratch(name);
  writeFileSync(db, '');
  await change(db, ADD_SOURCE);
  expect(await select(db, 'select source::int from sources')).toEqual([[0]]);
});

test('work that fails changes nothing, the first time or later', async () => {
  const db = scratch('history.duckdb');
  for (const before of [0, 1]) {
    await expect(change(db, `${ADD_SOURCE}; SELECT error('midway')`)).rejects.toThrow('midway');
    await change(db, ADD_SOURCE);
    expect(await select(db, 'select count(*)::int from sources')).toEqual([[before + 1]]);
  }
});

test('writers in one process take turns', async () => {
  const db = scratch('history.duckdb');
  await Promise.all([change(db, ADD_SOURCE), change(db, ADD_SOURCE)]);
  expect(await select(db, 'select source::int from sources order by 1')).toEqual([[0], [1]]);
});

test('a writer in another process is explained, and its death leaves the database as it was', async () => {
  const db = scratch('history.duckdb');
  await change(db);
  const script = `const { DuckDBInstance } = require('@duckdb/node-api');
    DuckDBInstance.create(process.argv[1]).then(async (instance) => {
      globalThis.held = await instance.connect();
      await held.run('BEGIN; ${ADD_SOURCE}');
      console.log('writing');
      process.stdin.resume();
    });`;
  const writer = spawn(process.execPath, ['-e', script, db]);
  try {
    await once(writer.stdout, 'data');
    await expect(change(db)).rejects.toThrow(/in use by another process/);
  } finally {
    writer.kill('SIGKILL');
  }
  await once(writer, 'exit');
  expect(await select(db, 'from sources')).toEqual([]);
});

test('every documented view and column has a comment', async () => {
  const db = scratch('history.duckdb');
  await change(db);
  const views = await select(
    db,
    `select table_name, bool_and(comment is not null) from duckdb_columns()
     where database_name = current_database() and schema_name = 'main' group by 1 order by 1`,
  );
  expect(views).toEqual(expect.arrayContaining(['findings', 'records', 'updates'].map((name) => [name, true])));
  expect(views.filter(([, commented]) => !commented)).toEqual([]);
});
