import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check } from '../../src/api/check.js';
import { ingest } from '../../src/api/ingest.js';
import { scratch, select } from '../store/scratch.js';

const LOG = 'samples/argo/outage/controller.log';
const MANIFEST = 'samples/argo/outage/manifest.yaml';
const TIMELINE = 'samples/timeline/early-stop.json';
const lines = readFileSync(LOG, 'utf8').trimEnd().split('\n');

function fileOf(piece: string[]): string {
  const path = scratch('piece.log');
  writeFileSync(path, `${piece.join('\n')}\n`);
  return path;
}

const count = async (db: string, view: string): Promise<unknown> =>
  (await select(db, `select count(*)::int from ${view}`))[0]?.[0];

test('the database gives the report of its files, and its views hold that report', async () => {
  const db = scratch('history.duckdb');
  await ingest([], { db, spec: [MANIFEST] });
  await ingest([TIMELINE, LOG], { db });
  const direct = await check([LOG, TIMELINE], { spec: [MANIFEST] });
  expect((await check([], { db })).workloads).toEqual(direct.workloads);

  const rowsOf = async (query: string) => (await select(db, query)).map(String).sort();
  const expected = (rows: unknown[][]) => rows.map(String).sort();
  const findings = direct.workloads.flatMap(({ findings }) => findings);
  expect(findings).not.toEqual([]);
  expect(await rowsOf('select workload, verdict from workloads')).toEqual(
    expected(direct.workloads.map(({ id, verdict }) => [id, verdict])),
  );
  expect(await rowsOf('select workload, update_index, outcome, started_at, replicas from updates')).toEqual(
    expected(
      direct.workloads.flatMap(({ id, updates }) =>
        updates.map(({ outcome, from, settings }, index) => [id, index, outcome, from, settings.replicas.value]),
      ),
    ),
  );
  expect(await rowsOf('select finding, rule, facts from findings')).toEqual(
    expected(findings.map(({ id, rule, facts }) => [id, rule, JSON.stringify(facts)])),
  );
  expect(
    await rowsOf(
      'select finding, path, line from evidence join sources using (path) join records using (source, line, record)',
    ),
  ).toEqual(expected(findings.flatMap(({ id, evidence }) => evidence.map(({ path, line }) => [id, path, line]))));
});

test('the same content under another name adds nothing', async () => {
  const db = scratch('history.duckdb');
  expect((await ingest([LOG], { db })).added).toBe(await count(db, 'records'));
  expect(await ingest([fileOf(lines)], { db })).toEqual({ added: 0 });
  expect(await count(db, 'sources')).toBe(1);
});

test('a bad file undoes the whole ingest', async () => {
  const db = scratch('history.duckdb');
  await ingest([TIMELINE], { db });
  await expect(ingest([LOG, scratch('absent.log')], { db })).rejects.toThrow(/absent.log/);
  expect(await select(db, 'select path from sources')).toEqual([[TIMELINE]]);
});

test('says what to give when given nothing', async () => {
  await expect(ingest([], { db: scratch('history.duckdb') })).rejects.toThrow(/Nothing to load/);
});
