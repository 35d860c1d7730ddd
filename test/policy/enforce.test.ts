import { expect, test } from 'vitest';
import type { Policy } from '../../src/core/policy.js';
import { type Report, check } from '../../src/index.js';
import { enforce } from '../../src/policy/enforce.js';
import { run } from '../cli/run.js';
import { folderWith, logLine } from '../parsers/input/fixtures.js';
import { HEALTHY, OUTAGE, checkLines, logOf, logPath } from '../recordings.js';

const all = ({ workloads, findings }: Report) => [...workloads.flatMap((each) => each.findings), ...findings];
const outline = (report: Report) => [report.verdict, ...all(report).map(({ severity, rule }) => `${severity} ${rule}`)];
const unmet = (report: Report) => all(report).flatMap(({ facts }) => facts.requirement ?? []);
/** Its dip is then its only finding. */
const outage = (policy: Policy) =>
  check([logPath(OUTAGE)], { policy: { ...policy, rules: { 'inconsistent-status': 'off', ...policy.rules } } });

test('an empty policy changes nothing', async () => {
  expect(await check([logPath(OUTAGE)], { policy: {} })).toEqual(await check([logPath(OUTAGE)]));
});

test.each<[Policy, string[]]>([
  [{ rules: { 'availability-dip': 'warning' } }, ['pass', 'warning availability-dip']],
  [{ rules: { 'availability-dip': 'warning' }, failOn: 'warning' }, ['fail', 'warning availability-dip']],
  [{ rules: { 'availability-dip': 'off' } }, ['pass']],
  [{ rules: { 'availability-dip': { external: 'note' } } }, ['fail', 'error availability-dip']],
  [{ rules: { 'availability-dip': { default: 'warning', controller: 'note' } } }, ['pass', 'note availability-dip']],
  [{ overrides: [{ workloads: ['web'], toleratedDip: '10m' }] }, ['pass', 'note availability-dip']],
  [{ overrides: [{ workloads: ['cart'], toleratedDip: '10m' }] }, ['fail', 'error availability-dip']],
  [{ toleratedDip: '100ms' }, ['fail', 'error availability-dip']],
  [{ ignore: [{ rule: 'availability-dip', workload: 'cart', reason: 'Known' }] }, ['fail', 'error availability-dip']],
])('%j', async (policy, expected) => {
  expect(outline(await outage(policy))).toEqual(expected);
});

test('an ignore holds through its last day, and then says that it has expired', async () => {
  const report = await outage({});
  const ignore = [{ finding: all(report)[0]!.id, reason: 'Upgrade planned', expires: '2026-03-02' }];
  const [held, expired] = ['2026-03-02', '2026-03-03'].map((day) => enforce(report, { ignore }, () => true, day));
  expect([held!.verdict, all(held!)]).toEqual(['pass', [{ ...all(report)[0], ignored: 'Upgrade planned' }]]);
  expect([expired!.verdict, all(expired!)]).toMatchObject([
    'fail',
    [{ ignored: null, why: expect.stringContaining('expired') }],
  ]);
});

test('a threshold moves the point from which a rule reports', async () => {
  const report = await check([logPath(HEALTHY)], { policy: { thresholds: { personWaitSeconds: 0.5 } } });
  expect(outline(report)).toEqual(['pass', 'warning stalled']);
});

test.each<[Policy, string[]]>([
  [{ requireOutcome: ['completed'], maxDuration: '1h', minAvailable: '50%', requireWorkload: ['web'] }, []],
  [{ requireOutcome: ['aborted'] }, ['requireOutcome', 'requireOutcome']],
  [{ maxDuration: 8 }, ['maxDuration']],
  [{ minAvailable: 1000 }, ['minAvailable']],
  [{ requireWorkload: ['web', 'cart'] }, ['requireWorkload']],
])('a healthy canary under %j', async (policy, expected) => {
  const report = await check([logPath(HEALTHY)], { policy });
  expect([report.verdict, unmet(report)]).toEqual([expected.length ? 'fail' : 'pass', expected]);
});

test('what cannot be known meets no requirement, and ignoring that is no pass', async () => {
  const glimpse = [logLine('Started syncing rollout')];
  for (const policy of [
    { minAvailable: '90%' },
    { requireWorkload: ['cart'] },
    { requireOutcome: ['completed'] },
  ] as Policy[]) {
    const report = await checkLines(glimpse, { policy });
    expect([report.verdict, unmet(report)]).toEqual(['fail', Object.keys(policy)]);
    const ignore = [{ rule: 'policy', reason: 'Not yet' }];
    expect((await checkLines(glimpse, { policy: { ...policy, ignore } })).verdict).toBe('unknown');
  }
  expect((await checkLines([...logOf(HEALTHY), ...glimpse], { requireWorkload: ['cart'] })).verdict).toBe('fail');
});

test('the command finds the policy in its folder, and flags override it', async () => {
  const cwd = folderWith({
    'rollout-replay.config.yaml': 'rules: {availability-dip: warning}\nfailOn: error',
    'old.json': '{"ignore": [{"rule": "availability-dip", "reason": "Soon", "expires": "2020-01-01"}]}',
  });
  const checkWith = (...flags: string[]) => run(['check', logPath(OUTAGE), ...flags], { cwd });
  expect(await checkWith()).toMatchObject({ status: 0 });
  expect(await checkWith('--fail-on', 'warning')).toMatchObject({ status: 1 });
  expect(await checkWith('--no-config')).toMatchObject({ status: 1 });
  expect(await checkWith('--config', 'old.json')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('expired after 2020-01-01'),
  });
  expect(await checkWith('--config', 'gone.yaml')).toMatchObject({ status: 2, stdout: '' });
}, 60_000);
