import { expect, test } from 'vitest';
import { withEngine } from '../../src/store/duckdb.js';
import { insert } from '../../src/store/insert.js';
import { column } from '../../src/store/table.js';

/** What comes back of values that went into a column of this type. */
const stored = (type, values, read = 'value') =>
  withEngine(
    async (connection) => {
      await connection.run(`CREATE TEMP TABLE cells (value ${type})`);
      await insert(
        connection,
        { name: 'cells', temporary: true, columns: [column('value', type, null, (it) => it)] },
        values,
      );
      return (await connection.runAndReadAll(`SELECT ${read} FROM cells ORDER BY rowid`)).getRowsJS().flat();
    },
    (error) => error,
  );

const TEXTS = ['', 'null', `it's "quoted"\\ $1`, 'a\0b\n', '\\ud800 is no surrogate', '😀', null];

test.each([
  ['VARCHAR', TEXTS, TEXTS],
  ['VARCHAR', ['half \ud83d', '\\\ude00'], ['half \ufffd', '\\\ufffd']],
  ['VARCHAR', ['a', null, '', 'b'], ['a', null, '', 'b']],
  ['VARCHAR', ['a\0', '\x1e'], ['a\0', '\x1e']],
  ['VARCHAR', ['\x1en', '\x1ee\n', ''], ['\x1en', '\x1ee\n', '']],
  ['VARCHAR', ['', ''], ['', '']],
  ['VARCHAR', [null, null], [null, null]],
  ['BOOLEAN', [true, false, null], [true, false, null]],
  ['BIGINT', [-1, 2 ** 53 - 1, 2 ** 53, Infinity], [-1n, 2n ** 53n - 1n, null, null]],
  ['DOUBLE', [0.1 + 0.2, 1e-9, NaN], [0.1 + 0.2, 1e-9, null]],
  ['VARCHAR[]', [TEXTS, [], null], [TEXTS, [], null]],
  ['MAP(VARCHAR, VARCHAR)', [{ 'a.b/c': '1' }, {}], [[{ key: 'a.b/c', value: '1' }], []]],
  ['JSON', [{ text: 'half \ud83d' }, null], ['{"text":"half \ufffd"}', null]],
  ['BLOB', [Buffer.from([0, 255, 92])], [Buffer.from([0, 255, 92])]],
])('keeps %s: %j', async (type, values, expected) => {
  expect(await stored(type, values)).toEqual(expected);
});

test('keeps a time to the nanosecond, unless it is after 2262', async () => {
  const times = [1_766_000_000_123_456_789n, 2n ** 63n, null];
  expect(await stored('TIMESTAMP_NS', times, 'epoch_ns(value)')).toEqual([times[0], null, null]);
});

test('keeps the order of more rows than one batch takes', async () => {
  const texts = Array.from({ length: 5000 }, (_, i) => String(i).padEnd(2000));
  expect(await stored('VARCHAR', texts, 'trim(value)::INTEGER')).toEqual(texts.map(Number));
});

test('keeps long runs of one value among others', async () => {
  const numbers = Array.from({ length: 4000 }, (_, i) => Math.floor(i / 1500));
  expect(await stored('DOUBLE', numbers)).toEqual(numbers);
  expect(await stored('VARCHAR', numbers.map(String))).toEqual(numbers.map(String));
});
