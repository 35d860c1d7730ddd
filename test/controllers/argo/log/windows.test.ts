import { expect, test } from 'vitest';
import { windowsOf } from '../../../../src/controllers/argo/log/windows.js';

const linesOf = (...syncs) =>
  syncs.flatMap((inner) => ['sync-start', inner, 'sync-end']).map((type) => ({ fact: { type } }));
const syncsIn = (windows) => windows.map(({ length }) => length / 3);

test('a long log is cut between syncs, and loses no line', () => {
  const lines = linesOf(...Array(5).fill('patch'));
  const windows = [...windowsOf(lines, { most: 2, quiet: 9 })];
  expect(syncsIn(windows)).toEqual([2, 2, 1]);
  expect(windows.flat()).toEqual(lines);
});

test('later windows end early, but only where the update has stood still', () => {
  const [still, moving] = [Array(6).fill('patch'), ['resized', 'patch', 'step-done', 'patch', 'patch']];
  const windows = [...windowsOf(linesOf(...still, ...moving, ...still), { most: 6, quiet: 2 })];
  expect(syncsIn(windows)).toEqual([6, 5, 2, 2, 2]);
});
