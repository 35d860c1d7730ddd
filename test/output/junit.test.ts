import { expect, test } from 'vitest';
import { reportAsJunit } from '../../src/output/junit.js';
import { NOTHING_JUDGED, hostileReport, sampleReport, withAllIgnored } from './reports.js';

const tagsOf = (xml: string): string[] => xml.match(/<[^\s>]*/g) ?? [];

test('a workload that fails is a failed case with its evidence', async () => {
  const xml = reportAsJunit(await sampleReport('argo/outage'));
  expect(xml).toContain('tests="2" failures="1" errors="0"');
  expect(xml).toMatch(/name="Rollout\/fault-786\/web">\s*<failure message="Availability fell.*type="availability-dip"/);
  expect(xml).toContain('controller.log:937 cause');
});

test('ignored findings are told, and fail nothing', async () => {
  const xml = reportAsJunit(withAllIgnored(await sampleReport('argo/outage')));
  expect(xml).toContain('failures="0" errors="0"');
  expect(xml).toContain('Ignored: Known');
});

test('a run that judged nothing, or that failed outside any workload, is not green', async () => {
  expect(reportAsJunit(NOTHING_JUDGED)).toContain('failures="0" errors="1"');
  const findings = (await sampleReport('argo/outage')).workloads.flatMap((workload) => workload.findings);
  expect(reportAsJunit({ ...NOTHING_JUDGED, verdict: 'fail', findings })).toContain('failures="1" errors="0"');
});

test('text from the records makes no markup, and holds only what XML allows', async () => {
  const xml = reportAsJunit(await hostileReport());
  expect(tagsOf(xml)).toEqual(tagsOf(reportAsJunit(await sampleReport('argo/outage'))));
  expect(xml).not.toMatch(/&(?!#\d+;)|]]>|[^\n -\ud7ff\ue000-\ufffd]/);
});
