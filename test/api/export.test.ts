import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { exportHistory } from '../../src/api/export.js';
import { ingest } from '../../src/api/ingest.js';
import { reading } from '../../src/store/database.js';
import { readingDataset } from '../../src/store/dataset.js';
import { HEALTHY, OUTAGE, fileOf, logOf, logPath } from '../recordings.js';
import { scratch, select } from '../store/scratch.js';

async function exported(folder: string, input: string, cluster?: string): Promise<string> {
  const db = scratch('history.duckdb');
  await ingest([input], { db, cluster });
  await exportHistory(folder, { db });
  return db;
}

const firstLines = (count: number): string => fileOf(logOf(HEALTHY).slice(0, count));

async function contentsOf(connection: DuckDBConnection) {
  const contents = new Map<string, { types: string[]; rows: unknown[] }>();
  for (const name of (await connection.runAndReadAll('show tables')).getRows().flat() as string[]) {
    const result = await connection.runAndReadAll(`select cluster, * exclude (cluster) from ${name} order by all`);
    contents.set(name, {
      types: result.columnTypes().map((type) => type.alias ?? String(type)),
      rows: result.getRowObjectsJson(),
    });
  }
  return contents;
}

test('every relation reads back with the same types and values', async () => {
  const folder = scratch("it's [a] fleet");
  const db = await exported(folder, logPath(OUTAGE));
  const stored = await reading(db, contentsOf);
  expect(stored.get('updates')?.rows).not.toHaveLength(0);
  expect(await readingDataset(folder, contentsOf)).toEqual(stored);
}, 60_000);

test("exporting again replaces that cluster's months, and no other cluster's", async () => {
  const folder = scratch('fleet');
  await exported(folder, logPath(HEALTHY), 'eu');
  await exported(folder, logPath(HEALTHY), 'us');
  const us = "from records where cluster = 'us' order by all";
  const before = await select(folder, us);
  await exported(folder, fileOf(logOf(HEALTHY).map((line) => line.replace(/\d{4}-\d\d-\d\dT/g, '2021-03-04T'))), 'eu');
  expect(readdirSync(join(folder, 'updates/cluster=eu'))).toEqual(['month=2021-03']);
  expect(await select(folder, us)).toEqual(before);
  expect(await select(folder, 'select cluster from updates where year(started_at) > 2021 group by 1')).toEqual([
    ['us'],
  ]);
  expect(readdirSync(folder).filter((name) => name.startsWith('.'))).toEqual([]);
}, 60_000);

test.each(['007', 'NULL', "../arn:aws/é %41='*'"])(
  'the name %s stays text',
  async (name) => {
    const folder = scratch('fleet');
    await exported(folder, firstLines(40), name);
    expect(await select(folder, 'select distinct cluster from records')).toEqual([[name]]);
    expect(readdirSync(dirname(folder))).toEqual(['fleet']);
  },
  60_000,
);

test('a query on an export reaches no other file, and a broken file is named', async () => {
  const folder = scratch('fleet');
  await exported(folder, firstLines(40), 'eu');
  writeFileSync(join(folder, 'other.csv'), 'a\n1\n');
  await expect(select(folder, `from '${join(folder, 'other.csv')}'`)).rejects.toThrow(/only reads/);
  writeFileSync(join(folder, 'findings/cluster=eu/month=none/data_0.parquet'), 'cut short');
  await expect(select(folder, 'from findings')).rejects.toThrow(/Cannot use .*data_0\.parquet/);
}, 60_000);

test('a folder with no export is refused', async () => {
  const folder = scratch('logs');
  mkdirSync(folder);
  await expect(select(folder, 'from updates')).rejects.toThrow(/no export in it/);
});
