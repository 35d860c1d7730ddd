import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { beforeAll, expect, test } from 'vitest';
import { type Params, sql } from '../../src/api/sql.js';
import { InputError } from '../../src/core/errors.js';
import { writing } from '../../src/store/database.js';
import { scratch, select } from '../store/scratch.js';

let db: string;
beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'sql-test-'));
  db = join(folder, 'history.duckdb');
  await writing(db, async () => {});
  return () => rmSync(folder, { recursive: true });
});

test('numbers stay numbers, and 64 bits and nanoseconds stay whole', async () => {
  const query = `select count(*), 9007199254740993, 1.5, [{n: 2::bigint}], interval 90 seconds,
    make_timestamp_ns(1602590976123456789), null from records`;
  expect(await select(db, query)).toEqual([
    [0n, 9007199254740993n, 1.5, [{ n: 2n }], '00:01:30', '2020-10-13T12:09:36.123456789Z', null],
  ]);
});

test.each([
  'show tables',
  'describe updates',
  'pivot (select 1 as n) on n in (1)',
  'summarize updates',
  'with recursive r(n) as (select 1 union all select n + 1 from r where n < 3) from r; -- end',
  'from range(5000)',
])('runs %s', async (query) => {
  expect(await select(db, query)).not.toEqual([]);
});

test('writes nothing, and reads no other file', async () => {
  const [output, other] = [scratch('out.csv'), scratch('other.csv')];
  writeFileSync(other, 'a\n1\n');
  for (const query of [
    'delete from _store.records',
    'create table t as select 1; select 1',
    `copy (select 1) to '${output}'`,
    `explain analyze copy (select 1) to '${output}'`,
    `with x as (copy (select 1) to '${db}' (format csv, use_tmp_file false)) select 1`,
    `with x as (copy (select 1) to '${output}') pivot (select 1 as n) on n`,
    'with x as (delete from _store.records returning *) select 1',
    `from json_execute_serialized_sql(json_serialize_sql('select 1'))`,
    `from query('select 1')`,
    'from enable_logging()',
    `from '${other}'`,
    `attach '${output}'`,
    `from read_csv('${other}')`,
    'set enable_external_access = true; select 1',
  ]) {
    await expect(select(db, query), query).rejects.toThrow(/only reads|read-only/);
  }
  expect(existsSync(output)).toBe(false);
  expect(await select(db, 'select count(*) from records')).toEqual([[0n]]);
});

test.each([
  ['selec 1', /syntax error/],
  ['from finding', /Did you mean "findings"/],
  ["select if(range < 900000, 1, error('late')) from range(1000000)", /late/],
  ['/* nothing */', /one SELECT/],
  ['pivot updates on outcome', /list its columns/],
  ['select $since', /--param since=VALUE/],
  ['', /one SELECT/],
])('explains the mistake in "%s"', async (query, message) => {
  const error = await select(db, query).then(
    () => null,
    (error) => error,
  );
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

const bound = async (query: string, params: Params): Promise<unknown> =>
  (await sql(query, db, ({ batches }) => Readable.from(batches).toArray(), params)).flat(3);

test.each<[string, Params, unknown[]]>([
  ['from range(9) where range > $least limit $n', { n: '2', least: '4' }, [5n, 6n]],
  ['from range(4) where range > $least', { least: '2.6' }, [3n]],
  ["select '007' = $name, '1.10' = $version", { name: '007', version: '1.10' }, [true, true]],
  ['select $text', { text: "'; drop table x; --" }, ["'; drop table x; --"]],
  ['select $n::bigint', { n: '9007199254740993' }, [9007199254740993n]],
  ['select make_timestamp_ns(1602590976123456789) > $since', { since: '2020-10-13' }, [true]],
  ['select make_timestamp_ns(1602590976123456789) = $t', { t: '2020-10-13T14:09:36.123456789+02:00' }, [true]],
  ['select $absent is null', { absent: null }, [true]],
])('binds %s', async (query, params, expected) => {
  expect(await bound(query, params)).toEqual(expected);
});

test('a parameter that the query lacks is a mistake', async () => {
  await expect(bound('select 1', { sinse: '2020-01-01' })).rejects.toThrow(/no \$sinse/);
});
