// Each .txt file here is one test, in paragraphs:
//
//   1. What happened.
//   2. `check: ARGUMENTS`, with records and --spec from test/fixtures/recordings; then the instructions of edits.ts, and
//      `looks like: RULE` if the incident resembles what that rule reports and is not.
//   3. The report in outline. `UPDATE_INCIDENTS=1 npm test` writes it anew, for review as a diff.
//   4. Optionally, phrases that the terminal must show, one to a line.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { expect, test } from 'vitest';
import { type Finding, type Tally, type Workload, check } from '../../src/index.js';
import { RULES } from '../../src/rules/index.js';
import { RECORDINGS, fileOf, linesIn, screenOf } from '../recordings.js';
import { edit } from './edits.js';

const LOOK_ALIKE = 'looks like: ';

function incidentIn(name: string) {
  const paragraphs = readFileSync(join(import.meta.dirname, name), 'utf8')
    .trimEnd()
    .split('\n\n');
  const [, [command = '', ...rest] = [], expected = [], phrases = []] = paragraphs.map((text) => text.split('\n'));
  const edits = rest.filter((line) => !line.startsWith(LOOK_ALIKE));
  const reports = (rule: string) => expected.some((line) => line.includes(` ${rule} `));
  const spares = (rule: string) => rest.includes(LOOK_ALIKE + rule) && !reports(rule);
  return { name, command, edits, expected, phrases, reports, spares };
}

const INCIDENTS = readdirSync(import.meta.dirname)
  .filter((name) => name.endsWith('.txt'))
  .map(incidentIn);

function findingLine({ severity, rule, cause, facts, knownFault }: Finding): string {
  const depth = rule === 'availability-dip' ? ` floor=${String(facts.floor)} lowest=${String(facts.lowest)}` : '';
  return `  ${severity} ${rule} cause=${cause}${depth}${knownFault ? ` fault=${knownFault.upstream}` : ''}`;
}

function tallyLine([kind, tally]: [string, Tally]): string[] {
  const counts = Object.entries(tally).filter(([, count]) => count > 0);
  return counts.length ? [`  ${kind}: ${counts.map(([result, count]) => `${count} ${result}`).join(', ')}`] : [];
}

function outline({ id, verdict, health, updates, findings, replay }: Workload): string[] {
  return [
    `${verdict} ${id}, ${health.status}`,
    ...updates.map(({ revision, strategy, outcome }) => `  revision ${revision} ${strategy} ${outcome}`),
    ...findings.map(findingLine),
    ...Object.entries(replay).flatMap(tallyLine),
  ];
}

function rewriteOutline(name: string, lines: readonly string[]): void {
  const path = join(import.meta.dirname, name);
  const paragraphs = readFileSync(path, 'utf8').trimEnd().split('\n\n');
  paragraphs[2] = lines.join('\n');
  writeFileSync(path, `${paragraphs.join('\n\n')}\n`);
}

test.each(INCIDENTS)('$name', async ({ name, command, edits, expected, phrases }) => {
  const { positionals, values } = parseArgs({
    args: command.split(' ').slice(1),
    options: { spec: { type: 'string', multiple: true }, 'min-available': { type: 'string' } },
    allowPositionals: true,
  });
  const logs = positionals.map((path) => fileOf(edits.reduce(edit, linesIn(join(RECORDINGS, path)))));

  const report = await check(logs, {
    spec: values.spec?.map((path) => join(RECORDINGS, path)),
    minAvailable: values['min-available'],
  });

  const general = report.findings.length ? ['the controller', ...report.findings.map(findingLine)] : [];
  const lines = [...report.workloads.flatMap(outline), ...general];
  if (process.env.UPDATE_INCIDENTS) rewriteOutline(name, lines);
  else expect(lines).toEqual(expected);
  for (const phrase of phrases) expect(screenOf(report)).toContain(phrase);
});

test.each(RULES)('$id has an incident that it reports, and a look-alike that it does not', ({ id }) => {
  expect(INCIDENTS.some(({ reports }) => reports(id))).toBe(true);
  expect(INCIDENTS.some(({ spares }) => spares(id))).toBe(true);
});
