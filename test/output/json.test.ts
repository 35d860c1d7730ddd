import { expect, test } from 'vitest';
import { check } from '../../src/api/check.js';
import { reportAsJson } from '../../src/output/json.js';

test('the pieces make up the report, as JSON.stringify indents it', async () => {
  const report = await check(['samples/argo/outage', 'samples/timeline/healthy.json']);
  expect(report.workloads.length).toBeGreaterThan(1);
  expect([...reportAsJson(report)].join('')).toBe(`${JSON.stringify(report, null, 2)}\n`);
});
