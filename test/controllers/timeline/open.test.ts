import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Report, check, ingest } from '../../../src/index.js';
import { folderWith } from '../../parsers/input/fixtures.js';
import { checkLines, fileOf, judgementsOf } from '../../recordings.js';

const BUDGETS = { maxUnavailable: 1, maxSurge: 2 };

/** From `revision status available [total]`, for a service of 10. Only the first row states the budgets. */
const rowsOf = (story: string, budgets: object = BUDGETS, seconds = 10) =>
  story.split(', ').map((step, index) => {
    const [revision, status, available, total] = step.split(' ');
    const time = new Date(Date.UTC(2026, 2, 2) + index * seconds * 1000).toISOString();
    const counts = { desired: 10, available: Number(available), total: total && Number(total) };
    return { time, service: 'cart', revision, status, ...counts, ...(index ? {} : budgets) };
  });

const linesOf = (rows: readonly object[]): string[] => rows.map((row) => JSON.stringify(row));
const findingsIn = ({ workloads }: Report): string =>
  workloads.flatMap(({ findings }) => findings.map(({ severity, rule }) => `${severity} ${rule}`)).join(', ');

const CUT = '1 completed 10 10, 2 in-progress 10 12, 2 in-progress 7 7, 2 completed 10 10';

test.each<[string, string, object?]>([
  ['1 completed 10 10, 2 in-progress 9 12, 2 paused 9 12, 2 completed 10 10', ''],
  ['1 pending 0 0, 1 in-progress 3 10, 1 completed 10 10', ''],
  [CUT, 'error availability-dip'],
  [CUT, '', { maxUnavailable: '39%' }],
  [CUT, 'error availability-dip', { maxUnavailable: '29%' }],
  [CUT, 'warning availability-dip', {}],
  ['1 completed 10, 2 in-progress 1, 2 completed 10', 'warning availability-dip', {}],
  ['1 completed 10, 2 in-progress 0, 2 completed 10', 'error availability-dip', {}],
  ['1 completed 10, 2 in-progress 0, 2 completed 10', 'note downtime', { maxUnavailable: '100%' }],
  ['1 completed 10, 2 in-progress 4, 2 completed 10', 'error availability-dip'],
  ['1 completed 10 10, 2 in-progress 8 12, 2 completed 10 10', 'warning availability-dip'],
  ['1 completed 10 10, 1 completed 8 8, 1 completed 10 10', 'note availability-dip'],
  ['1 completed 10 10, 2 in-progress 10 13, 2 completed 10 10', 'error surge-exceeded'],
  ['1 completed 10 10, 2 in-progress 10 13, 2 completed 10 10', '', { maxSurge: '21%' }],
  ['1 completed 10 10, 2 in-progress 10 20, 2 completed 10 10', '', {}],
  ['1 in-progress 10, 1 failed 10, 1 completed 10', 'error illegal-transition'],
  ['1 completed 10, 1 in-progress 10', 'error illegal-transition'],
  ['1 completed 10 10, 1 completed 10 9', 'warning inconsistent-status'],
])('%s: %s %j', async (story, findings, budgets = BUDGETS) => {
  const report = await checkLines(linesOf(rowsOf(story, budgets)));
  expect([findingsIn(report), report.verdict]).toEqual([findings, findings.startsWith('error') ? 'fail' : 'pass']);
});

test.each([
  ['1 completed, 2 in-progress, 3 pending, 3 paused', '1 completed, 2 superseded, 3 paused'],
  ['1 completed, 2 pending, 2 failed, 2 failed, 2 rolled-back, 1 completed', '1 completed, 2 rolled-back'],
  ['1 completed, 2 aborted, 1 completed, 2 in-progress, 2 completed', '1 completed, 2 aborted, 2 completed'],
  ['1 completed, 2 completed, 1 in-progress, 1 completed', '1 completed, 2 completed, 1 completed'],
  ['1 failed, 1 in-progress, 1 completed, 1 pending', '1 failed, 1 completed, 1 in-progress'],
])('%s makes the updates %s', async (story, updates) => {
  const report = await checkLines(linesOf(rowsOf(story.replace(/,|$/g, ' 10$&'))));
  expect(report.workloads[0]?.updates.map(({ revision, outcome }) => `${revision} ${outcome}`).join(', ')).toBe(
    updates,
  );
  expect(findingsIn(report)).toBe('');
});

test('an array, CSV, newest first and overlapping files are judged as lines are', async () => {
  const rows = rowsOf(CUT).map((row, index, all) => ({ ...row, time: all[index === 2 ? 1 : index]?.time }));
  const lines = linesOf(rows);
  const columns = Object.keys(rows[0] ?? {});
  const csv = [columns, ...rows.map((row) => columns.map((name) => (row as any)[name]))].map((cells) => cells.join());
  const expected = judgementsOf(await checkLines(lines));
  expect(expected).toMatchObject([{ id: 'Timeline/default/cart', verdict: 'fail' }]);
  for (const files of [[[JSON.stringify(rows, null, 2)]], [csv], [lines.toReversed()], [lines.slice(1), lines]])
    expect(judgementsOf(await check(files.map(fileOf)))).toEqual(expected);
});

test('a database that is filled day by day gives the same report', async () => {
  const lines = linesOf(rowsOf(`${CUT}, 2 completed 10 10, 3 in-progress 7 8, 3 failed 10 10`, BUDGETS, 50_000));
  const db = join(folderWith({}), 'history.duckdb');
  for (const part of [lines.slice(0, 5), lines.slice(5)]) await ingest([fileOf(part)], { db });
  const stored = await check([], { db });
  expect(findingsIn(stored)).toBe('error availability-dip, error availability-dip');
  expect(judgementsOf(stored)).toEqual(judgementsOf(await checkLines(lines)));
});

test.each([
  [{ status: 'done' }, 'at status: expected one of pending, in-progress'],
  [{ available: undefined }, 'at available: expected a whole number'],
  [{ time: '2026-03-02 10:00:00' }, 'at time: expected a time with a zone'],
  [{ maxSurge: 'half' }, 'at maxSurge: expected a whole number or a percentage'],
])('a row with %j is skipped, with its line and field', async (wrong, why) => {
  const { inputs } = await checkLines(linesOf(rowsOf(CUT).map((row, i) => (i === 1 ? { ...row, ...wrong } : row))));
  expect(inputs[0]?.skippedAt).toEqual([{ line: 2, why: expect.stringContaining(why) as string }]);
});
