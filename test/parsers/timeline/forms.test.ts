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
