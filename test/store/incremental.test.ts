import { expect, test } from 'vitest';
import { check, forget, ingest } from '../../src/index.js';
import { writing } from '../../src/store/database.js';
import { fileOf, judgementsOf } from '../recordings.js';
import { DAY, KINDS, derivedRows, runOf } from './histories.js';
import { scratch, select } from './scratch.js';

const nights = (...days: number[]): string[] => days.map((day) => fileOf(runOf(KINDS.outage, day, 12)));

test('a load leaves alone the segments and workloads that it does not touch, until the engine changes', async () => {
  const db = scratch('history.duckdb');
  await ingest([...nights(1, 2, 3), 'samples/timeline/early-stop.json'], { db });
  const change = (statement: string) => writing(db, (connection) => connection.run(statement));
  const untouched = () =>
    select(db, "select distinct workload[:7], segment::int from _store.availability where health = 'old' order by all");
  await change("UPDATE _store.availability SET health = 'old'");
  await ingest(nights(4), { db });
  expect(await untouched()).toEqual([
    ['Rollout', 0],
    ['Rollout', 1],
    ['Timelin', 0],
  ]);

  await change("UPDATE _store.meta SET engine = 'another'; CREATE TABLE _store.retired (n INT)");
  expect(await ingest(nights(4), { db })).toEqual({ added: 0 });
  expect(await untouched()).toEqual([]);
  expect(await select(db, "select count(*)::int from updates where revision = '2' and workload like 'R%'")).toEqual([
    [4],
  ]);
  expect(await select(db, "from duckdb_tables() where table_name = 'retired'")).toEqual([]);
});

test('forget drops the old nights, and the rest checks as its files do', async () => {
  const db = scratch('history.duckdb');
  const files = nights(1, 3);
  await ingest(files, { db });
  await forget({ db, before: '2027-01-02' });
  expect(judgementsOf(await check([], { db }))).toEqual(judgementsOf(await check(files.slice(1))));
});

test('an error in a later load fails an update whose segment is kept, as one load of all does', async () => {
  const row = (day: number, revision: string, status: string, available = 4): string =>
    JSON.stringify({
      time: `2027-01-0${day}T12:00:00Z`,
      service: 'web',
      revision,
      status,
      desired: 4,
      available,
      maxUnavailable: 1,
    });
  const files = [
    [row(1, 'a', 'completed'), row(2, 'b', 'in-progress'), ...[3, 4, 5, 6].map((day) => row(day, 'b', 'completed'))],
    [row(7, 'b', 'completed', 0)],
    [row(8, 'b', 'completed')],
  ].map(fileOf);
  const [db, atOnce] = [scratch('history.duckdb'), scratch('at-once.duckdb')];
  const verdicts = [];
  for (const file of files) {
    await ingest([file], { db });
    verdicts.push(...(await select(db, 'select failed, restore_seconds from updates where deploy')));
  }
  expect(verdicts).toEqual([
    [false, null],
    [true, null],
    [true, DAY],
  ]);
  await ingest(files, { db: atOnce });
  expect(await derivedRows(db)).toEqual(await derivedRows(atOnce));
}, 60_000);
