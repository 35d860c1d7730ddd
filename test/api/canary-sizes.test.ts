import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { canarySizes } from '../../src/index.js';

// Random inputs to each release's own sizing function, and its answers.
const [, ...rows] = readFileSync(new URL('../fixtures/canary-sizes.csv', import.meta.url), 'utf8')
  .trimEnd()
  .split('\n');

const budget = (text = ''): number | string => (text.endsWith('%') ? text : Number(text));

function agrees(row: string): boolean {
  const cells = row.split(',');
  const count = (column: number): number => Number(cells[column]);
  const pods = (column: number) => ({ size: count(column), available: count(column + 1) });
  const sizes = canarySizes({
    version: cells[0] ?? '',
    replicas: count(1),
    weight: count(2),
    maxSurge: budget(cells[3]),
    maxUnavailable: budget(cells[4]),
    new: pods(5),
    stable: pods(7),
    old: pods(9),
  });
  return sizes.new === count(11) && sizes.stable === count(12);
}

test('gives the sizes that Argo Rollouts gives', () => {
  expect(rows).toHaveLength(600);
  expect(rows.filter((row) => !agrees(row))).toEqual([]);
});

const abort = {
  replicas: 10,
  weight: 0,
  maxSurge: '25%',
  maxUnavailable: 0,
  new: { size: 9, available: 9 },
  stable: { size: 4, available: 1 },
};

test('0.9.1 counts on stable pods that are not ready, and 0.9.2 waits for them', () => {
  expect(canarySizes({ ...abort, version: '0.9.1' })).toEqual({ new: 6, stable: 4 });
  expect(canarySizes({ ...abort, version: '0.9.2' })).toEqual({ new: 9, stable: 4 });
});

test('refuses what is no version', () => {
  expect(() => canarySizes({ ...abort, version: 'latest' })).toThrow(/"latest" is not a version/);
});
