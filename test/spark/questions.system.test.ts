import { execFile, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { exportHistory } from '../../src/api/export.js';
import { ingest } from '../../src/api/ingest.js';
import { paramsFor, questionNamed } from '../../src/api/query.js';
import { sql } from '../../src/api/sql.js';
import type { Cell } from '../../src/core/rows.js';
import { HEALTHY, logPath } from '../recordings.js';
import { scratch } from '../store/scratch.js';

const PYTHON = process.env.PYSPARK_PYTHON ?? '';
const QUESTIONS = ['dips', 'pod-seconds', 'deploys', 'dora'];
const CLUSTERS = {
  '007': ['argo-pods-deleted-v1.9.1', HEALTHY],
  'eu/west 1': ['argo-pods-deleted-v1.9.1', 'argo-abort-retry-v1.9.1'],
};

/** Spark's times end at microseconds, and its integers come through JSON. */
function asInSpark(cell: Cell): Cell {
  if (typeof cell === 'bigint') return Number(cell);
  if (typeof cell !== 'string') return cell;
  return cell.replace(
    /(T[\d:]{8})\.?(\d*)Z$/,
    (_, clock: string, part: string) => `${clock}.${part.padEnd(6, '0').slice(0, 6)}`,
  );
}

test("Spark gives DuckDB's answers over two clusters' exports", { timeout: 600_000 }, async ({ skip }) => {
  if (!PYTHON || spawnSync(PYTHON, ['-c', 'import pyspark']).status !== 0) {
    const notice = 'Skipped the Spark test: set PYSPARK_PYTHON to a Python that has pyspark. See docs/sql.md.';
    console.warn(notice);
    skip(notice);
  }
  const [folder, answers] = [scratch('fleet'), scratch('answers.json')];
  for (const [cluster, recordings] of Object.entries(CLUSTERS)) {
    const db = scratch('history.duckdb');
    await ingest(recordings.map(logPath), { db, cluster });
    await exportHistory(folder, { db });
  }
  const queries = (await Promise.all(QUESTIONS.map(questionNamed))).map((it) => ({
    sql: it.sql,
    params: { ...paramsFor(it), ...(it.sql.includes('$since') && { since: null, until: null }) },
  }));

  const expected: Cell[][][] = [];
  for (const query of queries) {
    const batches = (await sql(
      query.sql,
      folder,
      (rows) => Readable.from(rows.batches).toArray(),
      query.params,
    )) as Cell[][][];
    expect(new Set(batches.flat().flatMap(([cluster]) => cluster ?? []))).toEqual(new Set(Object.keys(CLUSTERS)));
    expected.push(batches.flat().map((row) => row.map(asInSpark)));
  }

  const spark = promisify(execFile)(PYTHON, [join(import.meta.dirname, 'ask.py'), folder, answers], {
    cwd: dirname(answers),
    env: { ...process.env, SPARK_LOCAL_IP: '127.0.0.1' },
  });
  spark.child.stdin?.end(JSON.stringify(queries));
  await spark;
  expect(JSON.parse(readFileSync(answers, 'utf8'))).toEqual(expected);
});
