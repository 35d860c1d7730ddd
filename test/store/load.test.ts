import { expect, test } from 'vitest';
import type { Source } from '../../src/core/record.js';
import { SECOND } from '../../src/core/time.js';
import { reading, writing } from '../../src/store/database.js';
import { load, nextSource } from '../../src/store/load.js';
import { storedRecords, storedSources } from '../../src/store/recall.js';
import type { RecordEntry } from '../../src/store/schema.js';
import { scratch, select } from './scratch.js';

const SOURCE: Source = {
  id: 0,
  path: "it's.log",
  role: 'records',
  lines: 9,
  records: 7,
  skipped: 1,
  skippedAt: [{ line: 2, why: 'not JSON' }],
  unrelated: 3,
  truncated: true,
  end: 1_602_590_976_123_456_789n,
};

async function add(db: string, entries: RecordEntry[], source = SOURCE): Promise<number> {
  async function* parts(id: number) {
    const part = { source: { ...source, id }, subjects: new Set<string>() };
    yield { ...part, entries: entries.slice(0, 2), last: false };
    yield { ...part, entries: entries.slice(2), last: true };
  }
  const [added] = await writing(db, async (connection) => load(connection, null, parts(await nextSource(connection))));
  return added?.records ?? 0;
}

/** `2b` is the log line b of second 2, `x` a line with no time, and `{a}` a document. */
const entriesOf = (words: string): RecordEntry[] =>
  words.split(' ').map((text, i) => ({
    record: { source: 0, line: i + 1, record: i + 1, content: text, time: null, origin: null },
    text,
    subject: null,
    time: /^\d/.test(text) ? BigInt(parseInt(text)) * SECOND : null,
    latest: null,
    logLine: !text.startsWith('{'),
  }));

test.each([
  ['equal lines in one source', ['1a 1a 1a'], [3], '1a 1a 1a'],
  ['the same again', ['1a 1a 2b', '1a 1a 2b'], [3, 0], '1a 1a 2b'],
  ['a grown log', ['1a 2a 2b', '1a 2a 2b 2a 3a'], [3, 2], '1a 2a 2b | 2a 2b 2a 3a'],
  ['a part of what is there', ['1a 2a 2b 3a', '2b 3a'], [4, 0], '1a 2a 2b 3a'],
  ['the earlier piece last', ['2a 2b 2c 3a', '1a 2a 2b'], [4, 1], '2a 2b 2c 3a | 1a'],
  ['a cut between equal lines', ['1a 2a 2b', '2b 2c 3a'], [3, 3], '1a 2a 2b | 2b 2c 3a'],
  ['that cut, the earlier piece last', ['2b 2c 3a', '1a 2a 2b'], [3, 3], '2b 2c 3a | 1a 2a 2b'],
  ['a cut before a line that the second has had', ['1a 2a 2b 2c', '2b 3a'], [4, 2], '1a 2a 2b 2c | 2b 3a'],
  ['a second given again', ['1a 2a 2b', '2a 2b 2c 3a'], [3, 2], '1a 2a 2b | 2a 2b 2c 3a'],
  ['equal lines that are no run', ['1a 1b 1c', '1d 1b 1e'], [3, 3], '1a 1b 1c | 1d 1b 1e'],
  [
    'a piece that joins two',
    ['1a 2a 2b', '2c 2d 3a', '1a 2a 2b 2c 2d 3a'],
    [3, 3, 0],
    '1a 2a 2b | 2c 2d 3a | 2a 2b 2c 2d',
  ],
  ['a log that is newest first', ['1a 2a 2b', '3a 2c 2b 2a 1a'], [3, 2], '1a 2a 2b | 3a 2c 2b 2a 1a'],
  ['newest first, loaded first', ['2b 2a x 1a', '1a x 2a 2b 2c'], [4, 1], '2b 2a x 1a | 2a 2b 2c'],
  ['lines with no time', ['1a x y', '1a x y 1b 2a'], [3, 2], '1a x y | 1a x y 1b 2a'],
  ['documents', ['{a} {b}', '{b} {c} {a} {a}'], [2, 2], '{a} {b} | {c} {a}'],
])('%s', async (_, files, counts, kept) => {
  const db = scratch('history.duckdb');
  const added: number[] = [];
  for (const file of files) added.push(await add(db, entriesOf(file)));
  expect(added).toEqual(counts);
  expect(await select(db, 'select count(*)::int from records')).toEqual([[counts.reduce((a, b) => a + b)]]);
  const stored = await select(
    db,
    "select string_agg(text, ' ' order by record) from _store.records group by source order by source",
  );
  expect(stored.join(' | ')).toBe(kept);
});

test('a document is new as a manifest, though it is there as a record', async () => {
  const db = scratch('history.duckdb');
  await add(db, entriesOf('{a}'));
  expect(await add(db, entriesOf('{a}'), { ...SOURCE, role: 'spec' })).toBe(1);
});

test('sources and records come back as they went in', async () => {
  const db = scratch('history.duckdb');
  const text = '\'"\\ud800 \0\t😀';
  const record = { source: 0, line: 4, record: 2, time: SOURCE.end, origin: 'pod-\ud800' };
  await add(db, [
    { record: { ...record, content: text }, text, subject: null, time: null, latest: null, logLine: true },
  ]);
  await reading(db, async (connection) => {
    expect(await storedSources(connection, null, 5)).toEqual([{ ...SOURCE, id: 5 }]);
    const records = [];
    for await (const batch of storedRecords(connection, 'true', 5)) records.push(...batch);
    expect(records).toEqual([{ ...record, source: 5, origin: 'pod-\ufffd', text }]);
  });
});

test('what DuckDB cannot hold does not stop the load', async () => {
  const db = scratch('history.duckdb');
  await add(db, entriesOf('99999999999a'), { ...SOURCE, skippedAt: [{ line: 1, why: '\ud800' }] });
  expect(await select(db, "select time, skipped_at->>'$[0].why' from records, sources")).toEqual([[null, '\ufffd']]);
});
