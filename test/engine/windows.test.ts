import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Report } from '../../src/index.js';
import { HEALTHY, OUTAGE, RECORDINGS, checkLines, judgementsOf, linesIn, logOf, shifted } from '../recordings.js';

const DAY = 86_400;

const toMidnight = (time: string): number => DAY - ((Date.parse(time) / 1000) % DAY);

const updatesIn = ({ workloads }: Report): string[] =>
  workloads.flatMap(({ updates }) =>
    updates.map(({ from, revision, outcome }) => `${from?.slice(0, 10)} ${revision} ${outcome}`),
  );

test('a rollout that is made anew each day has each day’s updates and findings once', async () => {
  const report = await checkLines([0, 1, 3].flatMap((days) => shifted(logOf(OUTAGE), days * DAY)));
  expect(updatesIn(report)).toEqual(
    ['2026-12-25', '2026-12-26', '2026-12-28'].flatMap((day) => [`${day} 1 completed`, `${day} 2 aborted`]),
  );
  const dips = report.workloads[0]?.findings.filter(({ rule }) => rule === 'availability-dip') ?? [];
  expect(dips.map(({ update, facts }) => [update, facts.lowest])).toEqual([1, 3, 5].map((update) => [update, 1]));
  expect(new Set(dips.map(({ id }) => id)).size).toBe(3);
  expect(report.workloads[0]?.replay.resize).toEqual({ reproduced: 3 * 23, diverged: 0, undetermined: 0 });
});

test.each([
  ['in mid-update', '2026-12-25T11:37:38Z', '2026-12-25'],
  ['at rest between two updates', '2026-12-25T11:37:31Z', '2026-12-26'],
])('midnight %s splits no update and loses no decision', async (_, time, day) => {
  const report = await checkLines(shifted(logOf(HEALTHY), toMidnight(time)));
  expect(updatesIn(report)).toEqual(['2026-12-25 1 completed', `${day} 2 completed`]);
  expect(report.workloads).toMatchObject([{ findings: [], replay: { resize: { reproduced: 9, diverged: 0 } } }]);
});

test('a dip across midnight is one finding', async () => {
  const { workloads } = await checkLines(shifted(logOf(OUTAGE), toMidnight('2026-12-25T11:37:12Z')));
  const dips = workloads[0]?.findings.filter(({ rule }) => rule === 'availability-dip');
  expect(dips?.map(({ from, to }) => [from?.slice(0, 19), to?.slice(0, 19)])).toEqual([
    ['2026-12-25T23:59:58', '2026-12-26T00:00:01'],
  ]);
});

test.each(['2026-03-02T23:50:00Z', '2026-03-03T00:05:00Z', '2026-03-09T12:00:00Z'])(
  'a service at rest that loses every instance at %s fails',
  async (lostAt) => {
    const row = (time: string, available: number): string =>
      JSON.stringify({ time, service: 'cart', revision: '1', status: 'completed', desired: 6, available });
    const report = await checkLines([row('2026-03-02T10:00:00Z', 6), row(lostAt, 0)]);
    expect(report.workloads[0]?.findings).toMatchObject([
      { rule: 'availability-dip', severity: 'error', from: lostAt },
    ]);
  },
);

test('a loss that follows days of silence is judged against the pods before it', async () => {
  const lines = logOf('argo-pods-deleted-v1.9.1');
  const findingsIn = async (log: string[]) =>
    (await checkLines(log)).workloads[0]?.findings
      .filter(({ rule }) => rule !== 'stalled')
      .map(({ rule, severity, facts }) => [rule, severity, facts.lowest]);
  const [loss] = (await checkLines(lines)).workloads[0]?.findings[0]?.evidence ?? [];
  const sync = lines.findLastIndex((line, i) => i < loss!.line && line.includes('Started syncing rollout'));
  expect(await findingsIn([...lines.slice(0, sync), ...shifted(lines.slice(sync), 3 * DAY)])).toEqual(
    await findingsIn(lines),
  );
});

const withoutTimes = (report: Report): string =>
  JSON.stringify(judgementsOf(report), (key, value) => (key === 'id' ? undefined : value)).replace(
    /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/g,
    'TIME',
  );

test.each([
  `${OUTAGE}/controller.log.gz`,
  'argo-pods-deleted-v1.9.1/controller.log.gz',
  'fault-4604-v1.8.0-json/controller.log.gz',
  'fault-3354-v1.6.4/controller.log.gz',
  'fault-1331-v1.0.4/watch.jsonl.gz',
  'deploy-scale-down-stuck-update/watch.jsonl.gz',
  'job-backoff-2/audit.jsonl.gz',
])('midnight at any moment of %s changes no finding', async (path) => {
  const lines = linesIn(join(RECORDINGS, path));
  const report = await checkLines(lines);
  const [from, to] = [report.workloads[0]!.from!, report.workloads[0]!.to!].map((time) => Date.parse(time) / 1000);
  const midnight = fc.integer({ min: Math.floor(from!), max: Math.ceil(to!) });
  const property = fc.asyncProperty(midnight, fc.nat(400), async (second, days) => {
    const moved = await checkLines(shifted(lines, days * DAY - (second % DAY)));
    expect(withoutTimes(moved)).toBe(withoutTimes(report));
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});
