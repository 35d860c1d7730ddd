import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { check, ingest } from '../../src/index.js';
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

/** The library of a version that has one more format. */
async function nextVersion(migration: string): Promise<typeof import('../../src/index.js')> {
  vi.resetModules();
  vi.doMock('../../src/store/migrations.js', () => ({ MIGRATIONS: [...MIGRATIONS, migration] }));
  onTestFinished(() => void vi.doUnmock('../../src/store/migrations.js'));
  return import('../../src/index.js');
}

const MOVE = "UPDATE _store.sources SET path = 'moved/' || path";

test('a later version migrates once, and this one then refuses the database', async () => {
  const db = fixture(1);
  const next = await nextVersion(MOVE);
  await expect(next.check([], { db })).rejects.toThrow(/Upgrade it with: rollout-replay ingest --replay/);
  await next.ingest([], { db, replay: true });
  await next.ingest(['samples/timeline/early-stop.json'], { db });
  expect((await next.check([], { db, cluster: 'east' })).inputs).toMatchObject([
    { path: 'moved/samples/argo/outage/controller.log' },
  ]);
  await expect(ingest([], { db, replay: true })).rejects.toThrow(/Upgrade rollout-replay/);
});

test('a migration that fails leaves the older format as it was', async () => {
  const db = fixture(MIGRATIONS.length);
  const next = await nextVersion(`${MOVE}; SELECT error('midway')`);
  await expect(next.ingest([], { db, replay: true })).rejects.toThrow('midway');
  expect(await select(db, 'select distinct path[:7] from sources')).toEqual([['samples']]);
});
