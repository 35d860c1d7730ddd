import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { query } from '../../../../src/api/answer.js';
import { ingest } from '../../../../src/api/ingest.js';
import { type OverviewOptions, writeOverview } from '../../../../src/api/overview.js';
import { sum } from '../../../../src/core/collections.js';
import type { Incident } from '../../../../src/core/fleet.js';
import type { PageData } from '../../../../src/output/html/data.js';
import { IN_FULL, type OverviewData, keyOfIncident, shownInFull } from '../../../../src/output/html/overview/data.js';
import {
  MOST_WEEKS,
  causeInWords,
  commandFor,
  deploysAWeek,
  everyWeek,
  failureRate,
} from '../../../../src/output/html/overview/words.js';
import { writing } from '../../../../src/store/database.js';
import { run } from '../../../cli/run.js';
import { scratch, select } from '../../../store/scratch.js';
import { ODD, OUTAGE, dataIn, ingestFleet } from './fleet.js';

const folder = mkdtempSync(join(tmpdir(), 'overview-test-'));
const db = join(folder, 'history.duckdb');
let whole: OverviewData;

async function overview(options: Partial<OverviewOptions> = {}): Promise<OverviewData> {
  const output = join(folder, 'fleet.html');
  await writeOverview({ db, output, ...options });
  return dataIn(output);
}

beforeAll(async () => {
  await ingestFleet(db);
  whole = await overview();
}, 120_000);
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs the command that the page gives, split into words by a shell. */
async function pageByCommand(incident: Incident, data: OverviewData): Promise<PageData> {
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${commandFor(incident, data)}`], { encoding: 'utf8' });
  const output = scratch('incident.html');
  expect(await run(words.trim().split('\n').slice(1), { cwd: dirname(output) })).toMatchObject({ status: 0 });
  return dataIn<PageData>(output);
}

const rounded = (value: number | null): number | null => value && Math.round(value * 10) / 10;

test.each([
  {},
  { cluster: ODD },
  { namespace: ['fault-786', 'deploy-rollback'] },
  { since: '2026-12-26', until: '9999-01-01' },
  { until: '2026-12-26' },
])('agrees with the queries dora and stuck, given %j', async (scope) => {
  const { fleet } = await overview(scope);
  const { total, weeks, clusters, unhealthy } = fleet;
  const [dora] = await query('dora', [], { db, ...scope });
  expect(total.deploys).toBeGreaterThan(0);
  expect(dora).toMatchObject({
    deploys: BigInt(total.deploys),
    per_week: rounded(deploysAWeek(fleet)),
    failures: BigInt(total.failures),
    failure_percent: rounded(failureRate(total)),
    unrestored: BigInt(total.failures - total.restored),
    restore_p50: rounded(total.restoreSeconds),
  });
  expect([sum(weeks, (it) => it.deploys), sum(clusters, (it) => it.deploys)]).toEqual([total.deploys, total.deploys]);

  const stuck = await query('stuck', [], { db, ...scope });
  const listed = unhealthy.map(({ incident }) => [incident.cluster, incident.workload]);
  for (const { cluster, workload } of stuck) expect(listed).toContainEqual([cluster, workload]);
  const others = unhealthy.filter(({ incident }) => !stuck.some(({ workload }) => workload === incident.workload));
  expect(others.filter(({ health }) => health !== 'degraded')).toEqual([]);
});

test('keeps a name in two clusters apart, and gives each incident one cause', () => {
  const { workloads, incidents, causes, unhealthy, verdict } = whole.fleet;
  expect({ workloads, verdict }).toEqual({ workloads: 6, verdict: 'fail' });
  expect(incidents.worst.slice(0, 2)).toMatchObject(
    ['eu', ODD].map((cluster) => ({ cluster, workload: 'Rollout/fault-786/web', error: true })),
  );
  expect(incidents.worst[0]?.evidence).toContainEqual(expect.objectContaining({ role: 'cause', line: 937 }));
  expect(causes[0]).toMatchObject({ kind: 'fault', count: 2, workloads: 2 });
  expect(causes.map(causeInWords)).toContain('Pods crashed');
  expect(sum(causes, ({ count }) => count)).toBe(incidents.count);
  expect(unhealthy.map(({ incident }) => incident.message)).toContainEqual(expect.stringMatching(/^crash-loop: /));
});

test('an incident in full is what its command writes', async () => {
  for (const incident of shownInFull(whole.fleet).filter(({ id }) => id !== 'now')) {
    const { sections, lines } = await pageByCommand(incident, whole);
    const embedded = whole.pages[keyOfIncident(incident)];
    expect(embedded?.sections).toEqual(sections);
    // The overview cuts long lines sooner.
    expect(Object.keys(embedded?.lines ?? {})).toEqual(Object.keys(lines));
  }
});

test('resumes from a checkpoint for an incident that lies in the middle of a history', async () => {
  const log = readFileSync(join(OUTAGE, 'controller.log'), 'utf8');
  const [path, long] = [scratch('controller.log'), scratch('long.duckdb')];
  writeFileSync(path, ['01', '09', '17', '25'].map((day) => log.replaceAll('2026-12-25', `2026-12-${day}`)).join(''));
  await ingest([path], { db: long });
  expect(await select(long, 'SELECT count(*) > 2 FROM _store.segments')).toEqual([[true]]);

  const data = await overview({ db: long, since: '2026-12-17', until: '2026-12-18' });
  const [incident] = data.fleet.incidents.worst as [Incident];
  expect(incident.at).toMatch(/^2026-12-17/);
  const [embedded] = data.pages[keyOfIncident(incident)]?.sections ?? [];
  expect(embedded?.points.length).toBeGreaterThan(5);
  expect(embedded?.points).toEqual((await pageByCommand(incident, data)).sections[0]?.points);
});

test('shows a bounded number of incidents in full', () => {
  const [first] = whole.fleet.incidents.worst as [Incident];
  const worst = Array.from({ length: 50 }, (_, i) => ({ ...first, id: String(i) }));
  expect(shownInFull({ ...whole.fleet, unhealthy: [], causes: [], incidents: { count: 50, worst } })).toHaveLength(
    IN_FULL,
  );
});

test('quiet weeks are drawn too, up to a limit', () => {
  const weeks = everyWeek({ from: '2026-12-06T23:00:00Z', to: '2026-12-21T00:00:00Z', weeks: [] });
  expect(weeks.map(({ week }) => week)).toEqual(['2026-11-30', '2026-12-07', '2026-12-14', '2026-12-21']);
  expect(everyWeek({ from: '1970-01-01T00:00:00Z', to: '2026-12-21T00:00:00Z', weeks: [] })).toHaveLength(MOST_WEEKS);
});

test('report cannot choose the cluster with no name among others, so its incidents get check', () => {
  const incident = { ...(whole.fleet.incidents.worst[0] as Incident), cluster: null };
  expect(commandFor(incident, { db: 'a b.duckdb', mixed: true })).toMatch(
    /^rollout-replay check --db 'a b.duckdb' --workload/,
  );
});

test('replays a copy of a database that another version wrote', async () => {
  const old = scratch('old.duckdb');
  await ingest([OUTAGE], { db: old });
  await writing(old, (connection) => connection.run(`UPDATE _store.meta SET engine = 'other'; DROP VIEW updates`));
  const before = readFileSync(old);
  const notices: string[] = [];
  const { fleet } = await overview({ db: old, onNotice: (notice) => void notices.push(notice) });
  expect(fleet.total).toMatchObject({ deploys: 1, failures: 1 });
  expect(notices.join()).toContain('ingest --replay');
  expect(readFileSync(old).equals(before)).toBe(true);
});

test('the command writes the overview only where nothing asks for a replay', async () => {
  const output = scratch('page.html');
  const cwd = dirname(output);
  const report = (...flags: string[]) => run(['report', '--db', db, '--cluster', ODD, '-o', output, ...flags], { cwd });
  const said = { status: 0, stdout: `Wrote ${output}. Health: 1 degraded. The verdict is fail.\n` };
  expect(await report()).toMatchObject(said);
  expect(dataIn(output).fleet.workloads).toBe(1);

  writeFileSync(join(cwd, 'rollout-replay.config.yaml'), 'failOn: warning\n');
  expect((await report()).stderr).toContain('The policy is not applied');
  for (const flags of [
    ['-w', 'web'],
    ['--set', 'maxUnavailable=0'],
    ['--fail-on', 'note'],
    ['--config', 'rollout-replay.config.yaml'],
  ]) {
    expect(await report(...flags)).toMatchObject(said);
    expect(dataIn<PageData>(output).sections).toHaveLength(1);
  }
  await report('-o', 'draft.md');
  expect(readFileSync(join(cwd, 'draft.md'), 'utf8')).toContain('## Timeline');
});

test('says when nothing is in scope, and refuses bad input', async () => {
  expect(await overview({ namespace: ['none'] })).toMatchObject({
    fleet: { workloads: 0, verdict: 'unknown' },
    pages: {},
  });
  await expect(overview({ cluster: 'asia' })).rejects.toThrow('has no cluster "asia"');
  await expect(overview({ since: 'yesterday' })).rejects.toThrow('is not a time');
  await expect(overview({ db: scratch('absent.duckdb') })).rejects.toThrow('There is no history');
  const misnamed = scratch('history.html');
  copyFileSync(db, misnamed);
  await expect(overview({ db: misnamed, output: misnamed })).rejects.toThrow('is one of the inputs');
});
