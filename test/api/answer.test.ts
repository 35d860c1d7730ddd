import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { exportHistory } from '../../src/api/export.js';
import { questions } from '../../src/api/query.js';
import { type QueryScope, sql } from '../../src/api/sql.js';
import { type QueryOptions, ingest, query } from '../../src/index.js';
import { OUTAGE, RECORDINGS, logOf } from '../recordings.js';
import { runOf } from '../store/histories.js';

const folder = mkdtempSync(join(tmpdir(), 'answer-test-'));
const db = join(folder, 'history.duckdb');

beforeAll(async () => {
  const log = join(folder, 'controller.log');
  writeFileSync(log, [1, 8].flatMap((day) => runOf(logOf(OUTAGE), day, 12)).join('\n'));
  await ingest([log], { db, cluster: 'eu' });
  const broken = [
    'test/fixtures/health/all-crashing.yaml',
    join(RECORDINGS, 'deploy-oom-after-completion/watch.jsonl.gz'),
    join(RECORDINGS, 'deploy-blocked-quota/objects.yaml.gz'),
    join(RECORDINGS, 'deploy-blocked-quota/events.json.gz'),
  ];
  await ingest(broken, { db, cluster: 'us' });
}, 120_000);
afterAll(() => rmSync(folder, { recursive: true }));

const ask = (name: string, options: QueryOptions = {}) => query(name, [], { db, ...options });

const select = async (text: string, scope: QueryScope): Promise<unknown[]> =>
  (await sql(text, db, ({ batches }) => Readable.from(batches).toArray(), {}, scope)).flat(2) as unknown[];

test('a deploy that completes and then loses every pod has failed, and is not restored', async () => {
  const [total] = await ask('dora', { cluster: 'us' });
  expect(total).toMatchObject({ deploys: 1n, failure_percent: 100, unrestored: 1n, restore_p50: null });
});

test('stuck lists a Deployment with no pod', async () => {
  expect(await ask('stuck', { namespace: ['j2'] })).toMatchObject([
    { workload: 'Deployment/j2/crash', state: 'down', message: expect.stringMatching(/^0 of 4 pods/) },
  ]);
});

test('blockers names the cause, in the words of the cluster', async () => {
  expect(await ask('blockers', { cluster: 'us' })).toContainEqual(
    expect.objectContaining({ blocker: 'quota', ongoing: 1n, example: expect.stringContaining('exceeded quota') }),
  );
});

test('a period narrows the counts, and the days that they are over', async () => {
  const total = async (scope: QueryScope) => (await ask('dora', { cluster: 'eu', ...scope }))[0];
  expect(await total({})).toMatchObject({ deploys: 2n, days: 8 });
  expect(await total({ until: '2027-01-08' })).toMatchObject({ deploys: 1n, days: 7, per_week: 1 });
  expect(await total({ since: '2027-01-08', until: '9999-01-01' })).toMatchObject({ deploys: 1n, days: 1 });
});

test('a dip in the period keeps its update, which began before it', async () => {
  const [dip] = await ask('dips', { since: '2027-01-08' });
  expect(await ask('dips', { since: dip?.started_at as string })).toMatchObject([{ outcome: 'aborted' }]);
});

test('every question finds nothing in another period', async () => {
  for (const { name } of await questions()) {
    const rows = await ask(name, { since: '2030-01-01', param: name === 'at' ? { time: '2027-01-01' } : {} });
    expect(
      rows.filter((row) => row.deploys !== 0n),
      name,
    ).toEqual([]);
  }
}, 60_000);

test("a user's own SQL is narrowed too", async () => {
  expect(await select('select distinct day(time)::int from records', { since: '2027-01-05' })).toEqual([8]);
  expect(await select('select distinct cluster from workloads', { namespace: ['j2', "it's"] })).toEqual(['us']);
});

test('so is an export', async () => {
  const fleet = join(folder, 'fleet');
  await exportHistory(fleet, { db });
  const scope = { cluster: 'eu', namespace: ['fault-786'], since: '2027-01-05' };
  expect(await ask('deploys', { ...scope, db: fleet })).toMatchObject([{ cluster: 'eu', deploys: 1n }]);
}, 60_000);

test('a scope that cannot be meant is refused', async () => {
  await expect(ask('dora', { cluster: 'asia' })).rejects.toThrow('It has: eu, us.');
  await expect(ask('dora', { since: 'soon' })).rejects.toThrow('not a time');
  await expect(ask('dora', { since: '2027-01-02', until: '2027-01-02' })).rejects.toThrow('later than --since');
  await expect(select('-- @period update\nselect 1', { since: '2027-01-02' })).rejects.toThrow('no relation');
});
