import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { exportHistory } from '../../src/api/export.js';
import { check, ingest, query } from '../../src/index.js';
import { MIGRATIONS } from '../../src/store/migrations.js';
import { derivedRows } from './histories.js';
import { scratch, select } from './scratch.js';

function fixture(format: number): string {
  const db = scratch('history.duckdb');
  writeFileSync(db, gunzipSync(readFileSync(`test/fixtures/databases/format-${format}.duckdb.gz`)));
  return db;
}

/** Loads what the fixtures were made of, and counts what was new. */
async function loadSamples(db: string): Promise<number> {
  const spec = ['samples/argo/outage/manifest.yaml'];
  const east = await ingest(['samples/argo/outage/controller.log'], { db, spec, cluster: 'east' });
  const rest = await ingest(['samples/timeline/early-stop.json', 'samples/job/illegal-review.json'], { db });
  return east.added + rest.added;
}

test.each(MIGRATIONS.map((_, index) => index + 1))('a database of format %i opens whole', async (format) => {
  const [db, today] = [fixture(format), scratch('today.duckdb')];
  await ingest([], { db, replay: true });
  await loadSamples(today);
  const { workloads } = await check([], { db });
  expect(workloads.map(({ verdict }) => verdict)).toEqual(['fail', 'fail', 'fail']);
  expect(workloads).toEqual((await check([], { db: today })).workloads);
  expect(await derivedRows(db, [])).toEqual(await derivedRows(today, []));
  expect(await loadSamples(db)).toBe(0);
});

/** Does the work as a version that has one more format. */
async function asNextVersion(migration: string, work: () => Promise<unknown>): Promise<void> {
  const migrations = MIGRATIONS as string[];
  migrations.push(migration);
  await work().finally(() => migrations.pop());
}

const MOVE = "UPDATE _store.sources SET path = 'moved/' || path";

test('a later version migrates once, and this one then refuses the database', async () => {
  const db = fixture(1);
  await asNextVersion(MOVE, async () => {
    await expect(check([], { db })).rejects.toThrow(/Upgrade it with: rollout-replay ingest --replay/);
    await ingest([], { db, replay: true });
    await ingest(['samples/timeline/early-stop.json'], { db });
    expect((await check([], { db, cluster: 'east' })).inputs).toMatchObject([
      { path: 'moved/samples/argo/outage/controller.log' },
    ]);
  });
  await expect(ingest([], { db, replay: true })).rejects.toThrow(/Upgrade rollout-replay/);
});

test('a migration that fails leaves the older format as it was', async () => {
  const db = fixture(MIGRATIONS.length);
  const upgrade = asNextVersion(`${MOVE}; SELECT error('midway')`, () => ingest([], { db, replay: true }));
  await expect(upgrade).rejects.toThrow('midway');
  expect(await select(db, 'select distinct path[:7] from sources')).toEqual([['samples']]);
});

test('a shipped query answers from a database of the first release, and leaves it as it was', async () => {
  const db = fixture(1);
  const [before, onNotice] = [readFileSync(db), vi.fn()];
  expect(await query('deploys', [], { db, onNotice, cluster: 'east' })).toMatchObject([{ deploys: 1n, failures: 1n }]);
  expect(onNotice).toHaveBeenCalledWith(expect.stringContaining('ingest --replay'));
  expect(readFileSync(db).equals(before)).toBe(true);
}, 60_000);

test('an export of such a database is not counted in silence', async () => {
  const [folder, db, onNotice] = [scratch('fleet'), scratch('today.duckdb'), vi.fn()];
  await exportHistory(folder, { db: fixture(1) });
  await expect(query('dora', [], { db: folder })).rejects.toThrow(/export it again/);
  await ingest(['samples/timeline/early-stop.json'], { db });
  await exportHistory(folder, { db });
  await query('dora', [], { db: folder, onNotice });
  expect(onNotice.mock.calls).toEqual([[expect.stringContaining('exported cluster east')]]);
}, 60_000);
