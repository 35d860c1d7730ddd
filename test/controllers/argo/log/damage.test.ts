import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check } from '../../../../src/index.js';
import { HEALTHY, OUTAGE, checkLines, fileOf, judgementsOf, logOf, manifestOf } from '../../../recordings.js';

const HEALTHY_LOGS = [
  HEALTHY,
  'argo-canary-healthy-v0.10.2',
  'argo-bluegreen-manual-v1.7.2',
  'argo-routed-healthy-v1.0.4',
];

const secondOf = (line: string) => /time"?[=:]"(.{19})/.exec(line)?.[1] ?? '';
const findingsOf = (report) => report.workloads.flatMap(({ findings }) => findings);
const gapsOf = (report) => findingsOf(report).filter(({ rule }) => rule === 'record-gap');
const errorsOf = (report) =>
  findingsOf(report)
    .filter(({ severity }) => severity === 'error')
    .map(({ message }) => message);

/** A batch comes again after the next one. */
const resent = (lines: string[], from: number) => lines.toSpliced(from + 100, 0, ...lines.slice(from, from + 50));

describe.each(HEALTHY_LOGS)('%s', (recording) => {
  const lines = logOf(recording);
  const position = fc.nat(lines.length - 1);
  const neverFails = (damaged: fc.Arbitrary<string[]>) =>
    fc.assert(
      fc.asyncProperty(damaged, async (log) => void expect(errorsOf(await checkLines(log))).toEqual([])),
      { seed: 18, numRuns: 15, endOnFailure: true },
    );

  test('no one lost status fails it, and each is noticed', async () => {
    for (const [i, line] of lines.entries()) {
      if (!line.includes('Patched: ')) continue;
      const report = await checkLines(lines.toSpliced(i, 1));
      expect(errorsOf(report), `line ${i + 1}`).toEqual([]);
      if (i > 100) expect(gapsOf(report), `line ${i + 1}`).toMatchObject([{ severity: 'warning' }]);
    }
  });

  test('lost lines never fail it', () =>
    neverFails(
      fc.array(position, { maxLength: 15, size: 'max' }).map((lost) => lines.filter((_, i) => !lost.includes(i))),
    ));

  test('a repeated batch never fails it', () => neverFails(position.map((from) => resent(lines, from))));

  test('a hole never fails it', () =>
    neverFails(
      position.map((i) => {
        const from = Date.parse(`${secondOf(lines[i] ?? '')}Z`);
        const isLost = (at: number) => at >= from && at < from + 3000;
        return lines.filter((line) => !isLost(Date.parse(`${secondOf(line)}Z`)));
      }),
    ));
});

test.each([
  ['the patch that begins an update', 'router-ping-pong-v1.10.0-rc1', 233],
  ['the patch that begins a rollback', 'spec-fast-rollback-v1.10.0-rc1', 431],
  ['the patch that shows a scale-down', 'fault-786-v0.9.2', 826],
  ['the patch with a new weight', 'fault-3878-v1.9.1', 513],
])('the loss of %s is a gap, and no fault', async (_, recording, line) => {
  const lines = logOf(recording);
  expect(lines[line - 1]).toContain('Patched: ');
  const report = await checkLines(lines.toSpliced(line - 1, 1));
  expect(errorsOf(report)).toEqual([]);
  expect(gapsOf(report)).toMatchObject([{ severity: 'warning' }]);
});

test.each([
  ['two ends with other resourceVersions', HEALTHY, 256, 348, 'a sync is cut off'],
  ['two ends further apart than the sync took', 'argo-bluegreen-manual-v0.9.2', 147, 242, 'a sync is cut off'],
  ['a sync with neither status nor end', 'argo-controller-restart-v1.9.1', 34, 106, 'a sync is cut off'],
  ['pods that were never counted', 'argo-routed-abort-v1.9.1', 85, 152, 'no line has counted'],
])('a run of lost lines is noticed by %s', async (_, recording, first, last, text) => {
  const report = await checkLines(logOf(recording).toSpliced(first - 1, last - first + 1));
  expect(errorsOf(report)).toEqual([]);
  expect(gapsOf(report)[0].evidence).toContainEqual(expect.objectContaining({ shows: expect.stringContaining(text) }));
});

test.each(['Started syncing', 'Reconciliation completed'])('a log with "%s" filtered out has no hole', async (text) => {
  const report = await checkLines(logOf(HEALTHY).filter((line) => !line.includes(text)));
  expect(JSON.stringify(gapsOf(report))).not.toContain('cut off');
  expect(report.verdict).toBe('pass');
});

test('a status that is lost from a log with no closing lines is no hole', async () => {
  const lines = logOf(HEALTHY).filter((line) => !line.includes('Reconciliation completed'));
  const lost = lines.findLastIndex((line) => line.includes('Patched: '));
  const [gap] = gapsOf(await checkLines(lines.toSpliced(lost, 1)));
  expect(gap.evidence.map(({ shows }) => shows)).toEqual(['a sync has no status line']);
});

test('a repeated batch is dropped, with a note', async () => {
  const lines = logOf(OUTAGE);
  const report = await checkLines(resent(lines, 800));
  expect(gapsOf(report)).toMatchObject([{ severity: 'note', message: expect.stringContaining('comes twice') }]);
  const [workload] = judgementsOf(report);
  const findings = workload?.findings.filter(({ rule }) => rule !== 'record-gap');
  expect([{ ...workload, findings }]).toEqual(judgementsOf(await checkLines(lines)));
});

test('a log whose seconds are shuffled gets no verdict and no outcome', async () => {
  const keyed = logOf(HEALTHY).map((line, i) => [`${secondOf(line)} ${(i * 7919) % 1009}`, line] as const);
  const report = await checkLines(keyed.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, line]) => line));
  expect(report).toMatchObject({ verdict: 'unknown', workloads: [{ updates: [] }] });
  expect(findingsOf(report)).toMatchObject([{ rule: 'record-gap', message: expect.stringContaining('out of order') }]);
});

test('an outage that only damage keeps from being an error is no pass, even beside a healthy workload', async () => {
  const grepped = logOf(OUTAGE).filter((line) => line.includes('rollout=web'));
  const report = await check([fileOf(grepped), fileOf(logOf(HEALTHY))]);
  expect(report.verdict).toBe('unknown');
  expect(report.workloads.map(({ verdict }) => verdict)).toEqual(['pass', 'unknown']);
  expect(findingsOf(report)).toContainEqual(
    expect.objectContaining({
      rule: 'availability-dip',
      severity: 'warning',
      facts: expect.objectContaining({ unproven: 'error', lowest: 1 }),
    }),
  );
});

test('an outage still fails when a status before it is lost', async () => {
  const lines = logOf(OUTAGE);
  const lost = lines.findIndex((line, i) => i > 400 && line.includes('Patched: '));
  expect((await checkLines(lines.toSpliced(lost, 1))).verdict).toBe('fail');
});

test('a missing night is one gap, and the replay starts anew after it', async () => {
  const report = await check(['test/fixtures/damaged/night-1.log.gz', 'test/fixtures/damaged/night-3.log.gz']);
  expect(findingsOf(report)).toMatchObject([{ rule: 'record-gap', message: expect.stringContaining('revision 3') }]);
  expect(report.workloads[0]?.updates.at(-1)).toMatchObject({ revision: '4', outcome: 'completed' });
});

test('an analysis step whose result is missing is a gap', async () => {
  const report = await checkLines(logOf(HEALTHY).filter((line) => !/Successful|analysisrun=/.test(line)));
  expect(gapsOf(report)).toMatchObject([{ message: expect.stringContaining('lacks the lines with its result') }]);
});

test('a slow sync writes when its line says, and not when it began', async () => {
  expect((await check(['test/fixtures/damaged/slow-sync.log.gz'])).verdict).toBe('pass');
});

test.each([HEALTHY, 'argo-canary-healthy-v0.10.2'])('a stale manifest changes no verdict on %s', async (recording) => {
  const stale = manifestOf(recording).replace(/("?duration"?: )"?\w+"?/, '$1"10m"');
  expect(stale).not.toBe(manifestOf(recording));
  const report = await checkLines(logOf(recording), { spec: [fileOf([stale])] });
  expect(findingsOf(report)).toMatchObject([{ rule: 'record-gap', severity: 'note' }]);
});
