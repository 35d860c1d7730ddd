import { expect, test } from 'vitest';
import { alignRuns } from '../../src/core/overlap.js';

test.each([
  ['the second continues the first', 'abcd', 'cdef', 2],
  ['the first continues the second', 'cdef', 'abcd', -2],
  ['the second lies inside', 'abcde', 'bc', 1],
  ['the first lies inside', 'bc', 'abcde', -1],
  ['they are equal', 'abab', 'abab', 0],
  ['lines repeat', 'aabaaba', 'aabac', 3],
  ['both ends match, and one run is longer', 'cdxa', 'aycd', -2],
  ['they share lines but no run', 'abc', 'xby', null],
  ['the first is empty', '', 'ab', null],
  ['the second is empty', 'ab', '', null],
])('aligns two pieces when %s', (_, a, b, start) => {
  expect(alignRuns(a.split(''), b.split(''))).toBe(start);
});
