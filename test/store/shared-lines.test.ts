import { expect, test } from 'vitest';
import { groupBy } from '../../src/core/collections.js';
import { sharedLines } from '../../src/store/shared-lines.js';
import { logOf } from '../recordings.js';

const early = <T>(lines: T[]) => ({ lines, begins: false, ends: true });
const late = <T>(lines: T[]) => ({ lines, begins: true, ends: false });

test.each(['argo-new-revision-mid-canary-v1.9.1', 'argo-routed-dynamic-v1.2.2'])(
  'no cut of %s is taken for an overlap',
  (recording) => {
    const seconds = [...groupBy(logOf(recording), (line) => /T\d\d:\d\d:\d\d/.exec(line)?.[0]).values()];
    const cuts = seconds.flatMap((lines) =>
      lines.map((_, at) => [early(lines.slice(0, at)), late(lines.slice(at))] as const),
    );
    expect(cuts.length).toBeGreaterThan(500);
    expect(cuts.filter(([a, b]) => sharedLines(a, b) ?? sharedLines(b, a))).toEqual([]);
  },
);

test.each([
  ['five lines', 'xabcde', 'abcdey', [0, 5]],
  ['the whole second', 'ab', 'abc', [0, 2]],
  ['one line, however often', 'aaaaaa', 'aaaaaab', null],
  ['a run that the earlier file goes on from', 'abcdefx', 'abcdef', null],
])('at a cut, %s', (_, stored, incoming, shared) => {
  expect(sharedLines(late([...incoming]), early([...stored]))).toEqual(shared);
});
