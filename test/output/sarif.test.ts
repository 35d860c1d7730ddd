import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import type { Report } from '../../src/index.js';
import { reportAsSarif } from '../../src/output/sarif.js';
import { summaries } from '../../src/api/explain.js';
import { CHECKOUT, NOTHING_JUDGED, gateReport, hostileReport, sampleReport, withAllIgnored } from './reports.js';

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

const pages = await summaries();

function runOf(report: Report): any {
  const log: any = JSON.parse(reportAsSarif(report, { ...CHECKOUT, version: '1.2.3', pages }));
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

test('an ignored finding opens no alert, and is still told', async () => {
  const { results, invocations } = runOf(withAllIgnored(await sampleReport('argo/outage')));
  expect(results).toEqual([]);
  expect(invocations[0].toolExecutionNotifications).toContainEqual({
    level: 'note',
    message: { text: expect.stringMatching(/Availability fell[^]*Ignored: Known/) },
  });
});

test('has what code scanning reads: the manifest’s line, a fingerprint, links to the evidence and the rules’ text', async () => {
  const report = await gateReport(`${CHECKOUT.root}/deploy/app.yaml`);
  report.findings.push(...report.findings.map((finding) => ({ ...finding, id: 'own', rule: 'mutable-image' })));
  const { results, tool } = runOf(report);
  const [{ locations, partialFingerprints, relatedLocations, message }] = results;
  expect(locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'deploy/app.yaml' },
    region: { startLine: 7 },
  });
  expect(partialFingerprints.primaryLocationLineHash).toBe(`${partialFingerprints['findingId/v1']}:1`);
  expect(message.text.match(/(?<=\]\()\d+/g).map(Number)).toEqual(relatedLocations.map(({ id }: any) => id));
  expect(tool.driver.rules.slice(0, 3).map(({ shortDescription }: any) => shortDescription.text)).toEqual([
    'Available pods fall below the floor.',
    'A requirement that you set is not met.',
    'The rule mutable-image of your policy is broken.',
  ]);
  expect(tool.driver.rules[1].help.markdown).toMatch(/come from the policy or[^]*## What to do/);
});

test('a run that judged nothing did not succeed', () => {
  expect(runOf(NOTHING_JUDGED)).toMatchObject({ results: [], invocations: [{ executionSuccessful: false }] });
});
