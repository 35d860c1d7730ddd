import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Service } from '../../controllers/timeline/service.js';
import { checkLines, judgementsOf } from '../../recordings.js';

const { timeline } = new Service().stage().stage();
const judged = async (value: unknown) => judgementsOf(await checkLines([JSON.stringify(value, null, 2)]));

const withEntries = (change: (entries: [string, unknown][]) => [string, unknown][]): unknown =>
  JSON.parse(JSON.stringify({ timeline }), (_, value) =>
    value?.constructor === Object ? Object.fromEntries(change(Object.entries(value))) : value,
  );
const withKeys = (spell: (key: string) => string) =>
  withEntries((entries) => entries.map(([key, value]) => [spell(key), value]));

it.each([
  ['just its stages', timeline],
  ['keys in another order', withEntries((entries) => entries.toReversed())],
  ['keys in upper case', withKeys((key) => key.toUpperCase())],
  ['keys in camel case', withKeys((key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase()))],
  [
    'numbers as text',
    withEntries((entries) => entries.map(([key, value]) => [key, typeof value === 'number' ? String(value) : value])),
  ],
  ['extra fields', withEntries((entries) => [...entries, ['note', { by: 'ci' }]])],
  [
    'no counters',
    timeline.map(({ at_utc, deployment, tasks }: any) => ({ at_utc, deployment, tasks, available: null })),
  ],
])('reads a timeline with %s', async (_, value) => {
  const wanted = await judged({ timeline });
  expect(wanted).toHaveLength(1);
  expect(await judged(value)).toEqual(wanted);
});

const [HEADER, ...ROWS] = readFileSync('test/fixtures/timelines/dip.csv', 'utf8').trim().split('\n');
const PLAIN = HEADER.replaceAll('Max ', 'max');

it.each([
  ['headings in words', [HEADER, ...ROWS]],
  ['headings in capitals', [PLAIN.toUpperCase(), ...ROWS]],
  ['headings with underscores', [HEADER.replaceAll(' ', '_'), ...ROWS]],
  ['a space after each comma', [PLAIN, ...ROWS].map((line) => line.replaceAll(',', ', '))],
  ['counts with a point', [PLAIN, ...ROWS.map((row) => row.replace(/(?<=,\d)(?=,|$)/g, '.0'))]],
  ['statuses in words', [PLAIN, ...ROWS.map((row) => row.replace('in-progress', 'In Progress'))]],
])('reads rows with %s', async (_, lines) => {
  const report = await checkLines(lines);
  expect(report).toMatchObject({ verdict: 'fail', inputs: [{ skipped: 0 }] });
  expect(judgementsOf(report)).toEqual(judgementsOf(await checkLines([PLAIN, ...ROWS])));
});

it.each(['2.5', '2.000'])('does not take %s for 2', async (count) => {
  const { inputs } = await checkLines([PLAIN, ...ROWS.map((row) => row.replace(',6,2,', `,6,${count},`))]);
  expect(inputs[0].skippedAt[0].why).toContain('available: expected a whole number');
});
