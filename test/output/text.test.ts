import { expect, test } from 'vitest';
import { type Report, check } from '../../src/index.js';
import { reportAsText } from '../../src/output/text/report.js';
import { HEALTHY, OUTAGE, logPath } from '../recordings.js';

async function fleetOf(recording: string): Promise<Report> {
  const report = await check([logPath(recording)]);
  const workloads = Array.from({ length: 400 }, (_, i) =>
    report.workloads.map((workload) => ({ ...workload, id: `Rollout/payments-production/checkout-gateway-${i}` })),
  );
  return { ...report, workloads: workloads.flat() };
}

test.each([HEALTHY, OUTAGE])('400 workloads like %s fit a screen or two', async (recording) => {
  const lines = reportAsText(await fleetOf(recording), { colour: false, all: false }).split('\n');
  expect(lines.length).toBeLessThanOrEqual(recording === OUTAGE ? 75 : 50);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test('all of them are named on request', async () => {
  const text = reportAsText(await fleetOf(OUTAGE), { colour: false, all: true });
  expect(new Set(text.match(/checkout-gateway-\d+/g)).size).toBe(400);
});
