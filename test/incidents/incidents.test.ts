// Each .txt file here is one test, in three paragraphs: what happened, how to run it, and the report in outline.
//
//   check: ARGUMENTS      logs and --spec, from test/fixtures/recordings
//   start at: TEXT        drops the lines before the first that holds TEXT
//   end with: TEXT        ends the log with the first sync that holds TEXT
//   replace: OLD => NEW   alters every line
//
// In the outline, `*` stands for a word that the recording does not settle.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { expect, test } from 'vitest';
import { type Finding, type Workload, check } from '../../src/index.js';
import { RECORDINGS, fileOf, linesIn } from '../recordings.js';

function indexOf(lines: string[], text: string, from = 0): number {
  const index = lines.findIndex((line, i) => i >= from && line.includes(text));
  if (index < 0) throw new Error(`No line holds ${text}`);
  return index;
}

function edit(lines: string[], instruction: string): string[] {
  const [, verb, text = ''] = /^(.*?): (.*)/.exec(instruction) ?? [];
  switch (verb) {
    case 'start at':
      return lines.slice(indexOf(lines, text));
    case 'end with':
      return lines.slice(0, indexOf(lines, 'Reconciliation completed', indexOf(lines, text)) + 1);
    case 'replace': {
      const [old = '', fresh = ''] = text.split(' => ');
      indexOf(lines, old);
      return lines.map((line) => line.replace(old, fresh));
    }
    default:
      throw new Error(`Unknown instruction: ${instruction}`);
  }
}

function findingLine({ severity, rule, cause, facts, knownFault }: Finding): string {
  const depth = rule === 'availability-dip' ? ` floor=${String(facts.floor)} lowest=${String(facts.lowest)}` : '';
  return `  ${severity} ${rule} cause=${cause}${depth}${knownFault ? ` fault=${knownFault.upstream}` : ''}`;
}

function outline({ id, verdict, updates, findings, replay }: Workload): string[] {
  const { reproduced, diverged, undetermined } = replay.resize;
  return [
    `${verdict} ${id}`,
    ...updates.map(({ revision, strategy, outcome }) => `  revision ${revision} ${strategy} ${outcome}`),
    ...findings.map(findingLine),
    `  ${reproduced + diverged + undetermined} resizes, ${diverged} diverged, ${undetermined} undetermined`,
  ];
}

function starred(line: string, expected = ''): string {
  const wanted = expected.split(' ');
  return line
    .split(' ')
    .map((word, i) => (wanted[i] === '*' ? '*' : word))
    .join(' ');
}

test.each(readdirSync(import.meta.dirname).filter((name) => name.endsWith('.txt')))('%s', async (name) => {
  const paragraphs = readFileSync(join(import.meta.dirname, name), 'utf8')
    .trimEnd()
    .split('\n\n');
  const [, [command = '', ...edits] = [], expected = []] = paragraphs.map((paragraph) => paragraph.split('\n'));
  const { positionals, values } = parseArgs({
    args: command.split(' ').slice(1),
    options: { spec: { type: 'string', multiple: true } },
    allowPositionals: true,
  });
  const logs = positionals.map((path) => fileOf(edits.reduce(edit, linesIn(join(RECORDINGS, path)))));

  const { workloads } = await check(logs, { spec: values.spec?.map((path) => join(RECORDINGS, path)) });

  expect(workloads.flatMap(outline).map((line, i) => starred(line, expected[i]))).toEqual(expected);
});
