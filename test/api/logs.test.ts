import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type LogOptions, readableLog } from '../../src/api/logs.js';
import { check } from '../../src/index.js';
import { linesAsJson, linesAsText } from '../../src/output/logs/print.js';
import { logLine } from '../parsers/input/fixtures.js';
import { HEALTHY, OUTAGE, RECORDINGS, fileOf, logOf, logPath } from '../recordings.js';

const linesOf = async (inputs: string[], options: LogOptions = {}) => (await readableLog(inputs, options)).lines!;
const messagesOf = async (inputs: string[], options?: LogOptions) =>
  (await linesOf(inputs, options)).map(({ message }) => message);

test('chatter is folded, patches are changes, and cited lines are marked', async () => {
  const { lines, folded } = await readableLog([logPath(OUTAGE)], {});
  const text = [...linesAsText(lines, false)].join('');
  expect(text).toMatch(/L963 Patched: .*availableReplicas 10 → 7/);
  expect(text).toContain('INFO: L937 Scaled down replica set web-7d7b56b658 to 6 ◀ cause of availability-dip');
  expect(text).not.toContain('Reconciliation completed');
  expect(lines.length + folded).toBe(logOf(OUTAGE).length);
  expect(await linesOf([logPath(OUTAGE)], { all: true })).toHaveLength(logOf(OUTAGE).length);
});

test('an Event that is logged twice is shown once', async () => {
  const count = (messages: string[]) =>
    messages.filter((message) => message === 'Rollout updated to revision 2').length;
  expect(count(await messagesOf([logPath(HEALTHY)], { all: true }))).toBe(2);
  expect(count(await messagesOf([logPath(HEALTHY)]))).toBe(1);
});

test('reversed and overlapping files give the same log', async () => {
  const lines = logOf(OUTAGE);
  const expected = await messagesOf([logPath(OUTAGE)]);
  expect(await messagesOf([fileOf(lines.toReversed())])).toEqual(expected);
  expect(await messagesOf([fileOf(lines.slice(500)), fileOf(lines.slice(0, 700))])).toEqual(expected);
});

test('an API record says who wrote what', async () => {
  const messages = await messagesOf([join(RECORDINGS, 'argo-abort-retry-v1.9.1/audit.jsonl.gz')]);
  expect(messages).toContain('Rollout/web updated by lab-user: abort → true');
  expect(messages).toContain('ReplicaSet/web-7d769bcb95 updated by argo-rollouts:argo-rollouts: size 3 → 5');
});

test.each([
  ['job/legal-review.json', /^Job\/\S+ updated by .*conditions\[Complete\]/],
  ['timeline/healthy.json', /status running → succeeded/],
])('%s is told too', async (sample, message) => {
  expect(await messagesOf([join(import.meta.dirname, '../../samples', sample)])).toContainEqual(
    expect.stringMatching(message),
  );
});

test('a workload’s log includes its analyses, and nothing of others', async () => {
  const lines = await linesOf([logPath(OUTAGE), logPath(HEALTHY)], { workload: ['fault-786/web'] });
  expect(new Set(lines.map(({ workload }) => workload))).toEqual(new Set(['Rollout/fault-786/web']));
  expect(lines.map(({ message }) => message)).toContain('analysis transitioned from Running -> Failed');
});

test('filters by level and time', async () => {
  const errors = await linesOf([logPath(OUTAGE)], { level: 'error', since: '2026-12-25T11:37:10Z' });
  expect(errors.map(({ line, count }) => [line, count])).toEqual([
    [945, 2],
    [991, 1],
  ]);
});

test('--around keeps a finding’s evidence and what is near it', async () => {
  const dip = (await check([logPath(OUTAGE)])).workloads[0]!.findings.find(({ rule }) => rule === 'availability-dip')!;
  const numbers = (await linesOf([logPath(OUTAGE)], { around: dip.id.slice(0, 6) })).map(({ line }) => line);
  expect(numbers).toEqual(expect.arrayContaining(dip.evidence.map(({ line }) => line)));
  expect(Math.min(...numbers)).toBeGreaterThan(700);
  await expect(linesOf([logPath(OUTAGE)], { around: 'nothing' })).rejects.toThrow(dip.id);
});

test('no escape sequence in the input is printed', async () => {
  const hostile = '\x1b]0;title\x07 \x1b[2J \x9b31m \u202e';
  const entry = {
    time: '2026-03-02T10:00:01Z',
    level: 'error',
    msg: hostile,
    error: hostile,
    namespace: hostile,
    rollout: hostile,
  };
  const lines = await linesOf([fileOf([logLine(`before ${hostile} {msg}`), JSON.stringify(entry)])], { all: true });
  expect(lines).toHaveLength(2);
  // eslint-disable-next-line no-control-regex
  const [colours, controls] = [/\x1b\[[\d;]+m/g, /[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]/];
  for (const output of [linesAsText(lines, false), linesAsJson(lines)])
    expect([...output].join('')).not.toMatch(controls);
  expect([...linesAsText(lines, true)].join('').replace(colours, '')).toBe([...linesAsText(lines, false)].join(''));
});
