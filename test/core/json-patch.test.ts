import { expect, it } from 'vitest';
import { applyPatch } from '../../src/core/json-patch.js';

const document = Object.freeze({ list: Object.freeze([1, 2]), 'a/b': 1 });

it.each([
  [{ op: 'add', path: '/list/-', value: 3 }, { list: [1, 2, 3] }],
  [{ op: 'add', path: '/list/0', value: 3 }, { list: [3, 1, 2] }],
  [{ op: 'replace', path: '/list/0', value: 3 }, { list: [3, 2] }],
  [{ op: 'remove', path: '/list/0' }, { list: [2] }],
  [{ op: 'move', from: '/list/0', path: '/list/1' }, { list: [2, 1] }],
  [{ op: 'copy', from: '/list/1', path: '/a~1b' }, { 'a/b': 2 }],
  [{ op: 'add', path: '/absent/key', value: 3 }, {}],
  [{ op: 'add', path: '/__proto__/key', value: 3 }, {}],
])('applies %j', (operation, changed) => {
  expect(JSON.stringify(applyPatch(document, [operation]))).toBe(JSON.stringify({ ...document, ...changed }));
});
