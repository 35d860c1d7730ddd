import { expect, test } from 'vitest';
import { reportAsAnnotations } from '../../src/output/github.js';
import { NOTHING_JUDGED, hostileReport, sampleReport, withAllIgnored } from './reports.js';

test('each finding is one command, whatever its text', async () => {
  const lines = reportAsAnnotations(await hostileReport()).split(/[\r\n]/);
  expect(lines).toEqual([
    expect.stringMatching(/^::warning title=[^:,]+ is degraded::/),
    expect.stringMatching(/^::error file=my logs\/a%2Cb%3A#1\.log,line=937,title=[^:,]+::a,b:%250A /),
    expect.stringMatching(/^::warning /),
    '1 DEGRADED; FAIL (1 workload, 1 error, 1 warning)',
    '',
  ]);
});

test('ignored findings are only counted', async () => {
  expect(reportAsAnnotations(withAllIgnored(await sampleReport('argo/outage')))).toMatch(
    /^::warning .* is degraded::.*\n1 DEGRADED; ignored by the policy \(1 workload, 2 ignored\)\n$/,
  );
});

test('a run that judged nothing says so as an error', () => {
  expect(reportAsAnnotations(NOTHING_JUDGED)).toMatch(/^::error title=rollout-replay::No workload was found/);
});
