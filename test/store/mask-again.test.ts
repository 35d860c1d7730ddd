import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { forget } from '../../src/api/forget.js';
import { check, ingest } from '../../src/index.js';
import { scratch, select } from './scratch.js';

const INPUTS = ['test/fixtures/secrets'];

/** The inputs, as a release stored them that masked by name alone. */
function released(): string {
  const db = scratch('history.duckdb');
  writeFileSync(db, gunzipSync(readFileSync('test/fixtures/databases/masked-by-name.duckdb.gz')));
  return db;
}

const textsIn = async (db: string) => (await select(db, 'select text from records order by source, record')).flat();

test('records that were masked less count as overlap, and lose their secrets', async () => {
  const [db, today] = [released(), scratch('today.duckdb')];
  expect((await textsIn(db)).join()).toMatch(/ZZflagspace.*ZZlogurl/s);
  expect(await ingest(INPUTS, { db })).toEqual({ added: 0 });
  await ingest(INPUTS, { db: today });
  expect(await textsIn(db)).toEqual(await textsIn(today));
  expect((await textsIn(db)).join()).not.toContain('ZZ');
});

test('they are masked for a reader too', async () => {
  const { workloads } = await check([], { db: released() });
  expect(workloads).toEqual((await check(INPUTS)).workloads);
  expect(JSON.stringify(workloads)).toContain('metrics.example/q?masked:');
});

test('a day that does not exist drops none of them', async () => {
  const db = released();
  await expect(forget({ db, before: '2027-02-31' })).rejects.toThrow('"2027-02-31" is not a time');
  expect(await textsIn(db)).toEqual(await textsIn(released()));
});
