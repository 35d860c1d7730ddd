import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { sampleReport } from './output/reports.js';

const ROOT = join(import.meta.dirname, '..');
const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8');
const validatorOf = (name: string) => new Ajv().compile(JSON.parse(read(`schemas/${name}.schema.json`)) as object);

const SAMPLES = ['argo', 'deployment', 'flagger', 'job', 'timeline'].flatMap((folder) =>
  readdirSync(join(ROOT, 'samples', folder)).map((name) => `${folder}/${name}`),
);

const isReport = validatorOf('report');

test.each(SAMPLES)('the report of %s fits its schema', async (name) => {
  expect(isReport(JSON.parse(JSON.stringify(await sampleReport(name)))) || isReport.errors).toBe(true);
});

test('a report with a wrong field deep inside does not', async () => {
  const text = JSON.stringify(await sampleReport('argo/outage'));
  expect(isReport(JSON.parse(text.replace('"role":"cause"', '"role":"reason"')))).toBe(false);
});

test('the timeline’s schema takes a row or an array, and no wrong row', () => {
  const isTimeline = validatorOf('timeline');
  const rows = read('samples/timeline/open-healthy.jsonl')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line) as object);
  expect([isTimeline(rows), isTimeline(rows[0])]).toEqual([true, true]);
  for (const wrong of [{ status: 'done' }, { available: -1 }, { time: '10:00' }, { desired: undefined }])
    expect(isTimeline({ ...rows[0], ...wrong })).toBe(false);
});
