import { expect, test } from 'vitest';
import { reportAsMarkdown } from '../../src/output/markdown-report.js';
import { hostileReport, sampleReport } from './reports.js';

test('text from the records makes no markup', async () => {
  const markdown = reportAsMarkdown(await hostileReport(), { all: false });
  expect(markdown.match(/^#+ /gm)).toEqual(['## ', '### ', '### ', '### ']);
  expect(markdown).not.toMatch(/(?<!\\)[<[`]|^::/m);
});

test('tells the worst few findings, unless all are asked for', async () => {
  const report = await sampleReport('argo/outage');
  const many = { ...report, workloads: Array.from({ length: 60 }, () => report.workloads).flat() };
  const brief = reportAsMarkdown(many, { all: false });
  expect(brief.match(/^### (?!degraded)\w+/gm)).toEqual(Array(10).fill('### error'));
  expect(brief).toMatch(/And 10 more workloads[^]*And 110 more findings/);
  expect(reportAsMarkdown(many, { all: true }).match(/^### /gm)).toHaveLength(180);
});
