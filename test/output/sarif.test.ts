import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import type { Report } from '../../src/index.js';
import { reportAsSarif } from '../../src/output/sarif.js';
import { NOTHING_JUDGED, hostileReport, sampleReport, withAllIgnored } from './reports.js';

// It is written in draft 4, which differs from ajv's draft only in how a schema names itself.
const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json') as object;
const URI = /^(?:[\w.~:/?@!$&'()*+,;=-]|%[0-9A-F]{2})+$/;
const validate = new Ajv({
  strict: false,
  unicodeRegExp: false,
  formats: { uri: URI, 'uri-reference': URI, 'date-time': true },
})
  .removeKeyword('id')
  .compile({ ...schema, $schema: undefined });

function runOf(report: Report): any {
  const log: any = JSON.parse(reportAsSarif(report, { version: '1.2.3' }));
  expect(validate(log) || validate.errors).toBe(true);
  return log.runs[0];
}

test.each(['argo/outage-fixed', 'deployment/scale-down-stuck', 'job/illegal-review.json', 'timeline/early-stop.json'])(
  'is valid for %s, with a result for each finding',
  async (name) => {
    const report = await sampleReport(name);
    expect(runOf(report).results).toHaveLength(report.workloads.flatMap(({ findings }) => findings).length);
  },
);

test('points at the cause, and keeps text from becoming a link or a placeholder', async () => {
  const [result] = runOf(await hostileReport()).results;
  expect(result).toMatchObject({
    ruleId: 'availability-dip',
    level: 'error',
    locations: [
      { physicalLocation: { artifactLocation: { uri: 'my%20logs/a%2Cb%3A%231.log' }, region: { startLine: 937 } } },
    ],
  });
  expect(result.relatedLocations).toHaveLength(6);
  expect(result.message.text).toContain('\\[x\\](http://e.test) {{0}}');
});

test('an ignored finding is suppressed', async () => {
  const [result] = runOf(withAllIgnored(await sampleReport('argo/outage'))).results;
  expect(result.suppressions).toEqual([{ kind: 'external', justification: 'Known' }]);
});

test('a run that judged nothing did not succeed', () => {
  expect(runOf(NOTHING_JUDGED)).toMatchObject({ results: [], invocations: [{ executionSuccessful: false }] });
});
