import { expect, test } from 'vitest';
import { windowsOf } from '../../../../src/replay/argo/log/syncs.js';

test('a long log is cut between syncs, and loses no line', () => {
  const sync = ['sync-start', 'patch', 'sync-end'];
  const lines = ['sign', ...sync, ...sync, ...sync, ...sync, ...sync].map((type) => ({ fact: { type } }));
  const windows = [...windowsOf(lines, 2)];
  expect(windows.map(({ length }) => length)).toEqual([7, 6, 3]);
  expect(windows.flat()).toEqual(lines);
});
