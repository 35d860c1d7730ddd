import { existsSync, writeFileSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { InputError } from '../src/domain/errors.js';
import { writing } from '../src/store/database.js';
import { scratch, select } from './store/scratch.js';

let db: string;
beforeEach(() => writing((db = scratch('history.duckdb')), async () => {}));

test('numbers stay numbers, and 64 bits and nanoseconds stay whole', async () => {
  const query = `select count(*), 9007199254740993, 1.5, [{n: 2::bigint}], interval 90 seconds,
    make_timestamp_ns(1602590976123456789), null from records`;
  expect(await select(db, query)).toEqual([
    [0n, 9007199254740993n, 1.5, [{ n: 2n }], '00:01:30', '2020-10-13T12:09:36.123456789Z', null],
  ]);
});

test.each(['show tables', 'describe updates', 'pivot (select 1 as n) on n', 'from range(5000)'])(
  'runs %s',
  async (query) => {
    expect(await select(db, query)).not.toEqual([]);
  },
);

test('writes nothing, and reads no other file', async () => {
  const [output, other] = [scratch('out.csv'), scratch('other.csv')];
  writeFileSync(other, 'a\n1\n');
  for (const query of [
    'delete from _store.records',
    'create table t as select 1; select 1',
    `copy (select 1) to '${output}'`,
    `explain analyze copy (select 1) to '${output}'`,
    `attach '${output}'`,
    `from read_csv('${other}')`,
    'set enable_external_access = true; select 1',
  ]) {
    await expect(select(db, query), query).rejects.toThrow(/only reads|read-only/);
  }
  expect(existsSync(output)).toBe(false);
});

test.each([
  ['selec 1', /syntax error/],
  ['from finding', /Did you mean "findings"/],
  ["select if(range < 900000, 1, error('late')) from range(1000000)", /late/],
  ['', /one SELECT/],
])('explains the mistake in "%s"', async (query, message) => {
  const error = await select(db, query).then(
    () => null,
    (error) => error,
  );
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
