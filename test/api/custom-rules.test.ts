import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { type CheckOptions, type Report, check, ingest } from '../../src/index.js';
import { run } from '../cli/run.js';
import { folderWith } from '../parsers/input/fixtures.js';
import { HEALTHY, fileOf, linesIn, logOf, logPath } from '../recordings.js';

const ROOT = join(import.meta.dirname, '../..');
const policy = join(ROOT, 'samples/policy/rollout-replay.config.yaml');
const HASTY = 'argo-promote-full-v1.9.1';

const db = join(mkdtempSync(join(tmpdir(), 'custom-rules-')), 'history.duckdb');
beforeAll(() => ingest([logPath(HEALTHY)], { db }).then(() => () => rmSync(dirname(db), { recursive: true })));

const asking = (sql: string, options?: CheckOptions) =>
  check([], { ...options, db, policy: { customRules: [{ id: 'ours', sql }] } });

test('a row is the same finding from a file, a database and stdin', async () => {
  const report = await check([logPath(HASTY)], { policy });
  const findings = report.workloads[0]!.findings;
  const evidence = [{ path: logPath(HASTY), line: 251, record: 251 }];
  expect(findings).toMatchObject([
    { rule: 'unanalysed-canary', severity: 'error', update: 1, from: expect.any(String), evidence },
  ]);

  const db = join(folderWith({}), 'history.duckdb');
  await ingest([logPath(HASTY)], { db });
  expect(await check([], { db, policy })).toEqual(report);
  await expect(check([logPath(HEALTHY)], { db, policy })).rejects.toThrow('Ingest the files first');

  const args = ['check', '-', '--config', policy, '--format', 'json'];
  const { status, stdout } = await run(args, { input: logOf(HASTY).join('\n') });
  expect([status, (JSON.parse(stdout) as Report).workloads[0]!.findings]).toMatchObject([1, [{ id: findings[0]!.id }]]);
});

test('the examples pass an analysed canary and a pinned image, and report a mutable one', async () => {
  const audit = linesIn(join(ROOT, 'samples/deployment/scale-down-healthy/audit.jsonl.gz'));
  const mutable = fileOf(audit.map((line) => line.replaceAll('app:v2', 'app:latest')));
  const { workloads } = await check([logPath(HEALTHY), mutable], { policy });
  expect(workloads.flatMap(({ findings }) => findings)).toMatchObject([
    { rule: 'mutable-image', severity: 'warning', facts: { image: 'app:latest' } },
  ]);
});

test('rows with no known column are findings about no one workload, whatever their order', async () => {
  const { verdict, findings } = await asking('SELECT * FROM range(3) t(n) ORDER BY n');
  expect([verdict, new Set(findings.map(({ id }) => id)).size]).toEqual(['fail', 3]);
  expect(findings[0]).toMatchObject({ message: 'The rule ours is broken: n 0.', facts: { n: 0 } });
  expect((await asking('SELECT * FROM range(3) t(n) ORDER BY n DESC')).findings).toEqual(findings);
});

test('rows follow the filters', async () => {
  expect(await asking('SELECT workload FROM workloads', { workload: ['cart'] })).toMatchObject({
    workloads: [],
    findings: [],
  });
});

test('a rule can neither read nor write a file', async () => {
  const folder = folderWith({ 'in.csv': 'a\n1\n' });
  const queries = [
    `FROM read_text('${folder}/in.csv')`,
    `FROM '${folder}/in.csv'`,
    `COPY (SELECT 1) TO '${folder}/out.csv'`,
  ];
  for (const sql of queries) await expect(asking(sql)).rejects.toThrow('The custom rule ours cannot run.');
  expect(existsSync(join(folder, 'out.csv'))).toBe(false);
});
