import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type ReportOptions, writeReport } from '../../src/api/report.js';
import { folderWith } from '../parsers/input/fixtures.js';
import { HEALTHY, logOf, logPath } from '../recordings.js';

const SAMPLES = join(import.meta.dirname, '../../samples');
const OUTAGE = join(SAMPLES, 'argo/outage');

async function written(name: string, inputs: string[], options: Partial<ReportOptions> = {}): Promise<string> {
  const output = join(folderWith({}), name);
  await writeReport(inputs, { ...options, output });
  return readFileSync(output, 'utf8');
}

test('a page is small, forbids requests, and carries the chart library’s licence', async () => {
  const page = await written('incident.html', [OUTAGE]);
  expect(Buffer.byteLength(page)).toBeLessThan(200_000);
  expect(page).toContain(`content="default-src 'none';`);
  expect(page).toMatch(/Includes uplot\.\sThe MIT License/);
  expect(page).toMatch(/<noscript>[^]*Availability fell to 1 of 10[^]*<\/noscript>/);
});

test('a draft has its sections, the lines that prove it, and the fixed release’s simulation', async () => {
  const finding = await written('incident.md', [OUTAGE]);
  const sections = ['Summary', 'Impact', 'Timeline', 'Cause', 'Evidence', 'What is unknown'];
  expect(finding.match(/(?<=^## ).*/gm)).toEqual(sections);
  expect(finding).toMatch(/smoke failed[^]*the controller aborts[^]*canary 9→6[^]*10 of 10 pods available again/);
  expect(finding).toMatch(/controller\.log:937, cause.*\n.*Scaled down replica set/);
  expect(finding).toMatch(/as 0\.9\.2[^]*\| Fewest available pods \| 1 \| 10 \|/);
});

test('a healthy rollout’s draft blames nothing', async () => {
  const finding = await written('fine.md', [logPath(HEALTHY)]);
  expect(finding).toMatch(/\*\*PASS\*\*[^]*No invariant broke/);
  expect(finding).not.toContain('simulation');
});

test('a what-if that is asked for takes the default’s place, where it can be run', async () => {
  const notices: string[] = [];
  const options = { set: ['steps.0.setWeight=20'], onNotice: (notice: string) => void notices.push(notice) };
  const job = join(SAMPLES, 'job/legal-review.json');
  expect(await written('a.md', [OUTAGE, job], options)).toContain('A simulation, steps.0.setWeight=20,');
  expect(notices.join()).toContain('cannot be simulated');
  await expect(written('a.md', [job], options)).rejects.toThrow('cannot be simulated');
});

test('refuses an unknown format, a missing folder, and to write over an input', async () => {
  await expect(written('a.pdf', [OUTAGE])).rejects.toThrow('end it in .html');
  await expect(written('no/a.md', [OUTAGE])).rejects.toThrow('cannot be written (ENOENT)');
  const notes = join(folderWith({ 'notes.md': logOf(HEALTHY).join('\n') }), 'notes.md');
  await expect(writeReport([notes], { output: notes })).rejects.toThrow('is one of the inputs');
});
