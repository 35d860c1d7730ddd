// The dips, actions and outcomes expected here are those that the recorded clusters really had.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { paramsFor, questionNamed, questions } from '../../src/api/query.js';
import { SCHEMA, relationNamed } from '../../src/api/schema.js';
import { type Params, sql } from '../../src/api/sql.js';
import { ingest } from '../../src/index.js';
import { OUTAGE, RECORDINGS, logPath, manifestOf } from '../recordings.js';

const folder = mkdtempSync(join(tmpdir(), 'query-test-'));
const db = join(folder, 'history.duckdb');

const [retried, deleted, outage, providerDown, rolledBack, invalid, looping] = [
  'argo-abort-retry',
  'argo-pods-deleted',
  'fault-786',
  'argo-analysis-provider-down',
  'argo-rollback-to-stable',
  'argo-missing-template',
  'fault-4134',
].map((namespace) => `Rollout/${namespace}/web`);

beforeAll(async () => {
  const audits = ['argo-abort-retry', 'argo-pods-deleted'].map((name) =>
    join(RECORDINGS, `${name}-v1.9.1/audit.jsonl.gz`),
  );
  const logs = [
    OUTAGE,
    'argo-analysis-provider-down-v1.9.1',
    'argo-rollback-to-stable-v1.9.1',
    'argo-missing-template-v1.9.1',
    'argo-promote-full-v1.9.1',
    'argo-routed-abort-v1.9.1',
    'fault-4134-v1.8.0-json',
  ].map(logPath);
  const spec = join(folder, 'manifest.yaml');
  writeFileSync(spec, manifestOf(OUTAGE).replaceAll(/^metadata:$/gm, 'metadata:\n  labels: { team: shop }'));
  await ingest([...audits, ...logs], { db, spec: [spec] });
}, 120_000);
afterAll(() => rmSync(folder, { recursive: true }));

type Row = Record<string, unknown>;

const select = (text: string, params?: Params): Promise<Row[]> =>
  sql(
    text,
    db,
    async ({ columns, batches }) => {
      const rows: Row[] = [];
      for await (const batch of batches) {
        const plain = batch.map((row) => row.map((cell) => (typeof cell === 'bigint' ? Number(cell) : cell)));
        rows.push(...plain.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]]))));
      }
      return rows;
    },
    params,
  );

async function ask(name: string, given?: Params): Promise<Row[]> {
  const question = await questionNamed(name);
  return select(question.sql, paramsFor(question, given));
}

const about = (rows: Row[], workload: unknown): Row[] => rows.filter((row) => (row.workload ?? row.name) === workload);

/** Within half a second. */
const near = (seconds: number): unknown => expect.closeTo(seconds, 0);

describe('the questions', () => {
  test('dips', async () => {
    expect(await ask('dips')).toMatchObject([
      {
        workload: outage,
        outcome: 'aborted',
        floor: 10,
        lowest_available: 1,
        seconds: near(2.97),
        cause: 'controller',
      },
      {
        workload: deleted,
        outcome: 'completed',
        floor: 5,
        lowest_available: 3,
        seconds: near(1.86),
        cause: 'external',
      },
    ]);
  });

  test('pod-seconds', async () => {
    const rows = await ask('pod-seconds');
    expect(rows).toMatchObject([
      { workload: outage, month: '2026-12', dips: 1 },
      { workload: deleted, month: '2026-12', dips: 1, pod_seconds: 3.3 },
    ]);
    // The cluster lost 10.9. A log shows a pod's return only at the next sync.
    expect(rows[0]?.pod_seconds).toBeGreaterThanOrEqual(10.9);
    expect(rows[0]?.pod_seconds).toBeLessThan(14);
  });

  test('dip-triggers', async () => {
    expect(await ask('dip-triggers')).toMatchObject([
      { after_action: 'abort', dips: 1, percent: 50 },
      { after_action: 'delete-pod', dips: 1, percent: 50 },
    ]);
  });

  test('deploys', async () => {
    const rows = await ask('deploys');
    expect(about(rows, retried)).toMatchObject([{ deploys: 2, failures: 1, failure_percent: 50 }]);
    expect(about(rows, rolledBack)).toMatchObject([{ deploys: 1, failures: 1 }]);
    expect(about(rows, deleted)).toMatchObject([{ deploys: 1, failures: 0 }]);
    expect(about(rows, looping)).toEqual([]);
    expect(await ask('deploys', { label: 'team' })).toMatchObject([
      { name: 'shop', deploys: 1, failures: 1 },
      { name: null, deploys: 7, failures: 4 },
    ]);
  });

  test('deploys, dora and failed-changes count the same failures', async () => {
    const failures = (await ask('deploys')).reduce((sum, row) => sum + Number(row.failures), 0);
    const listed = (await ask('failed-changes')).map((row) => `${String(row.workload)} ${String(row.update_index)}`);
    expect([failures, new Set(listed).size, (await ask('dora'))[0]?.failures]).toEqual([5, 5, 5]);
  });

  test('dora', async () => {
    const rows = await ask('dora');
    expect(rows[0]).toMatchObject({ name: '(total)', deploys: 8, days: 1, per_week: 56, failure_percent: 62.5 });
    expect(about(rows, retried)).toMatchObject([{ deploys: 2, failures: 1, unrestored: 0, restore_p50: near(6.9) }]);
    expect((await ask('dora', { label: 'team' })).map(({ name }) => name)).toEqual(['(total)', null, 'shop']);
  });

  test('rollout-time', async () => {
    const rows = await ask('rollout-time');
    expect(about(rows, deleted)).toMatchObject([
      { updates: 1, p50: near(9.3), p95: near(9.3), p50_unpaused: near(5.3) },
    ]);
    expect(about(rows, outage)).toEqual([]);
  });

  test('slow-steps', async () => {
    expect(await ask('slow-steps', { top: '1' })).toMatchObject([
      { what: 'step', workload: providerDown, description: 'step 2: pause', seconds: near(12) },
      { what: 'person', workload: providerDown, seconds: near(12) },
    ]);
  });

  test('abort-time', async () => {
    const rows = await ask('abort-time');
    expect(about(rows, retried)).toMatchObject([
      { automatic: false, canary_to_abort: near(3.86), abort_to_full: near(3.01) },
    ]);
    expect(about(rows, outage)).toMatchObject([{ automatic: true, abort_to_full: near(3) }]);
  });

  test('caught-at', async () => {
    expect(await ask('caught-at')).toMatchObject([
      { weight: 50, aborted: 3, failed: 0, rolled_back: 1 },
      { weight: 90, aborted: 1, failed: 0 },
    ]);
  });

  test('aborting-metrics', async () => {
    expect(await ask('aborting-metrics')).toEqual([
      { metric: 'smoke', aborts: 1, failures: 1, errors: 0, passed_on_retry: 0 },
      { metric: 'success-rate', aborts: 1, failures: 0, errors: 1, passed_on_retry: 0 },
    ]);
  });

  test('aborting-metrics counts a pass only on the same revision', async () => {
    const connection = await (await DuckDBInstance.create()).connect();
    await connection.run(
      `CREATE TABLE updates AS SELECT NULL AS cluster, 'w' AS workload, * FROM (VALUES
         (0, '2', 'aborted'), (1, '2', 'completed'), (2, '3', 'aborted'), (3, '4', 'completed')
       ) t (update_index, revision, outcome);
       CREATE TABLE analyses AS SELECT cluster, workload, update_index, 'latency' AS metric, false AS dry_run,
         outcome = 'completed' AS cancelled, if(outcome = 'aborted', 'Failed', 'Successful') AS phase FROM updates`,
    );
    const result = await connection.runAndReadAll((await questionNamed('aborting-metrics')).sql);
    connection.closeSync();
    expect(result.getRowObjects()).toMatchObject([{ aborts: 2n, passed_on_retry: 1n }]);
  });

  test('interventions', async () => {
    const rows = await ask('interventions');
    expect(about(rows, retried)).toMatchObject([
      { actor: 'lab-user', action: 'abort', outcome: 'aborted' },
      { actor: 'lab-user', action: 'retry', outcome: 'completed' },
      { actor: 'lab-user', action: 'promote', outcome: 'completed' },
    ]);
    expect(rows.filter((row) => row.skipped_steps)).toMatchObject([{ action: 'promote-full', actor: null }]);
    expect(about(rows, outage)).toEqual([]);
  });

  test('failed-changes', async () => {
    expect((await ask('failed-changes')).filter(({ field }) => field)).toMatchObject([
      { workload: retried, field: 'template.spec.containers[app].image', old_value: 'app:v1', new_value: 'app:v2' },
    ]);
  });

  test('versions', async () => {
    expect(await ask('versions')).toMatchObject([
      { min_version: '0.9.1', workloads: 1, errors: 1, syncs: 121, p50_ms: near(11.6) },
      { max_version: null, workloads: 2, errors: 0, syncs: 0, p50_ms: null },
      { min_version: '1.8.0', workloads: 1, errors: 1 },
      { min_version: '1.9.1', workloads: 5, errors: 0 },
    ]);
  });

  test('stuck', async () => {
    expect(await ask('stuck')).toMatchObject([
      { workload: invalid, state: 'stalled' },
      { workload: looping, state: 'reconcile-loop' },
    ]);
  });

  test('startup', async () => {
    expect(about(await ask('startup', { period: 'month' }), retried)).toMatchObject([
      { period: '2026-12-01', updates: 3, median_seconds: near(0.81), change: null },
    ]);
  });

  test('at', async () => {
    const rows = await ask('at', { time: '2026-12-25T12:38:12+01:00' });
    expect(about(rows, retried)).toMatchObject([{ state: 'updating', revision: '2', available: 6, floor: 5 }]);
    expect(about(rows, outage)).toMatchObject([{ state: 'no later record', available: 10 }]);
    expect(about(rows, deleted)).toMatchObject([{ state: 'not yet seen', available: null }]);
  });

  test('a wrong name or parameter is told what would be right', async () => {
    await expect(ask('../package')).rejects.toThrow(/They are abort-time, /);
    await expect(ask('deploys', { team: 'x' })).rejects.toThrow('It takes label.');
    await expect(ask('at')).rejects.toThrow('needs --param time=VALUE');
  });

  test('the manual lists each', async () => {
    const page = readFileSync(join(import.meta.dirname, '../../docs/queries.md'), 'utf8').replace(/ +/g, ' ');
    const all = await questions();
    expect(all).toHaveLength(17);
    for (const { name, question } of all) expect(page).toContain(`- \`${name}\`: ${question}`);
  });
});

describe('the relations', () => {
  test('are as documented', async () => {
    const columns = await select(
      `SELECT table_name, column_name AS name, data_type AS type, comment FROM duckdb_columns()
       WHERE database_name = current_database() AND schema_name = 'main' ORDER BY column_index`,
    );
    for (const { name, columns: documented } of SCHEMA) {
      expect(columns.filter(({ table_name }) => table_name === name)).toMatchObject(documented);
    }
    expect(() => relationNamed('update')).toThrow(/They are sources, records/);
  });

  test.each(
    SCHEMA.filter(({ columns }) => ['workload', 'source'].every((key) => columns.some(({ name }) => name === key))),
  )('each row of $name leads back to its line', async ({ name }) => {
    const [counts] = await select(
      `SELECT count(*) AS total, count(text) AS found FROM ${name} LEFT JOIN records USING (source, line, record)`,
    );
    expect(counts?.total).toBeGreaterThan(0);
    expect(counts?.found).toBe(counts?.total);
  });

  test('updates tell a first deploy and a retry from a change', async () => {
    expect(
      await select(`SELECT began_as, images FROM updates WHERE workload = '${retried}' ORDER BY update_index`),
    ).toEqual([
      { began_as: 'first-deploy', images: ['app:v1'] },
      { began_as: 'change', images: ['app:v2'] },
      { began_as: 'retry', images: ['app:v2'] },
    ]);
  });

  test('decisions add up to the tallies', async () => {
    expect(
      await select("SELECT count(*) AS n FROM decisions WHERE result = 'reproduced' AND observed = expected"),
    ).toEqual(await select('SELECT sum(reproduced) AS n FROM workloads'));
  });

  test('a loop adds syncs, and no intervals', async () => {
    const count = async (name: string) => (await select(`FROM ${name} WHERE workload = '${looping}'`)).length;
    expect(await count('syncs')).toBeGreaterThan(300);
    expect(await count('availability')).toBeLessThan(15);
  });
});
