import { expect, test } from 'vitest';
import type { Report } from '../../src/index.js';
import { reportAsAnnotations } from '../../src/output/github.js';
import { CHECKOUT, NOTHING_JUDGED, gateReport, hostileReport, sampleReport, withAllIgnored } from './reports.js';

const write = (report: Report): string => reportAsAnnotations(report, CHECKOUT);

test('each finding is one command, whatever its text', async () => {
  const lines = write(await hostileReport()).split(/[\r\n]/);
  expect(lines).toEqual([
    expect.stringMatching(/^::warning title=[^:,]+ is degraded::/),
    expect.stringMatching(/^::error file=my logs\/a%2Cb%3A#1\.log,line=937,title=[^:,]+::a,b:%250A /),
    expect.stringMatching(/^::warning /),
    '1 DEGRADED; FAIL (1 workload, 1 error, 1 warning)',
    '',
  ]);
});

test('ignored findings are only counted', async () => {
  expect(write(withAllIgnored(await sampleReport('argo/outage')))).toMatch(
    /^::warning .* is degraded::.*\n1 DEGRADED; ignored by the policy \(1 workload, 2 ignored\)\n$/,
  );
});

test('a run that judged nothing says so as an error', () => {
  expect(write(NOTHING_JUDGED)).toMatch(/^::error title=rollout-replay::No workload was found/);
});

test.each([
  ['./deploy/app.yaml', 'file=deploy/app.yaml,line=7'],
  [`${CHECKOUT.root}/deploy/app.yaml`, 'file=deploy/app.yaml,line=7'],
  ['../elsewhere/app.yaml', 'file=samples/argo/outage/controller.log,line=937'],
  ['-', 'file=samples/argo/outage/controller.log,line=937'],
])('with the manifest %s, it points at %s', async (manifest, place) => {
  expect(write(await gateReport(manifest))).toContain(`::error ${place},title=availability-dip`);
});
