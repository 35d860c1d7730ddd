import { expect, test } from 'vitest';
import type { Report } from '../../src/index.js';
import { reportAsJunit } from '../../src/output/junit.js';
import { CHECKOUT, NOTHING_JUDGED, gateReport, hostileReport, sampleReport, withAllIgnored } from './reports.js';

const write = (report: Report): string => reportAsJunit(report, CHECKOUT);

const tagsOf = (xml: string): string[] => xml.match(/<[^\s>]*/g) ?? [];

test('a workload that fails is a failed case with its evidence', async () => {
  const xml = write(await sampleReport('argo/outage'));
  expect(xml).toContain('tests="3" failures="1" errors="0"');
  expect(xml).toMatch(
    /name="Rollout\/fault-786\/web" file=".*">\s*<failure message="Availability fell.*type="availability-dip"/,
  );
  expect(xml).toContain('controller.log:937 cause');
});

test('ignored findings are told, and fail nothing', async () => {
  const xml = write(withAllIgnored(await sampleReport('argo/outage')));
  expect(xml).toContain('failures="0" errors="0"');
  expect(xml).toContain('Ignored: Known');
});

test('a run that judged nothing, or that failed outside any workload, is not green', async () => {
  expect(write(NOTHING_JUDGED)).toContain('failures="0" errors="1"');
  const findings = (await sampleReport('argo/outage')).workloads.flatMap((workload) => workload.findings);
  expect(write({ ...NOTHING_JUDGED, verdict: 'fail', findings })).toContain('failures="1" errors="0"');
});

test('text from the records makes no markup, and holds only what XML allows', async () => {
  const xml = write(await hostileReport());
  expect(tagsOf(xml)).toEqual(tagsOf(write(await sampleReport('argo/outage'))));
  expect(xml).not.toMatch(/&(?!#\d+;)|]]>|[^\n -\ud7ff\ue000-\ufffd]/);
});

/** What GitLab shows: the text of each case that did not pass. */
const shown = (xml: string): Record<string, string> =>
  Object.fromEntries(
    [...xml.matchAll(/ name="([^"]*)"[^>]*>\s*<(failure|error|skipped)[^>]*>([^<]*)/g)].map(([, name, tag, text]) => [
      name,
      `${tag}: ${text}`,
    ]),
  );

test('a gate’s own failure is shown beside a workload’s, which names its manifest', async () => {
  const xml = write(await gateReport('deploy/app.yaml'));
  expect(shown(xml)['The records']).toMatch(/^failure: The command failed\./);
  expect(xml).toContain('name="Rollout/fault-786/web" file="deploy/app.yaml"');
  expect(xml).toContain('failures="2"');
});

test('the health and the warnings of a workload that passes are shown, and fail nothing', async () => {
  const report = await sampleReport('argo/outage');
  const workloads = report.workloads.map((workload) => ({
    ...workload,
    verdict: 'pass' as const,
    findings: workload.findings.filter(({ severity }) => severity === 'warning'),
  }));
  expect(shown(write({ ...report, verdict: 'pass', workloads }))).toEqual({
    'Rollout/fault-786/web is degraded': expect.stringMatching(/^skipped: .*degraded, .*\nWhy: /),
    'Rollout/fault-786/web: warnings': expect.stringMatching(/^skipped: [^]*\(warning\)/),
  });
});

test('the reason for an unknown verdict is shown', () => {
  expect(shown(write(NOTHING_JUDGED))).toEqual({
    'The records': expect.stringMatching(/^error: No workload was found/),
  });
});
