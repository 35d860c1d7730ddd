import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Trial, type Unknown, fit } from '../../src/replay/fit.js';

const surge: Unknown<number> = { values: [0, 1, 2, 3] };
const shows = (pods: number): Trial => ({ needs: [surge], holds: (valueOf) => valueOf(surge) === pods });

test.each([
  ['one trial cannot vouch for itself', [2], ['undetermined'], [2]],
  ['two that agree vouch for each other', [2, 2], ['reproduced', 'reproduced'], [2]],
  ['of two that disagree, either may be wrong', [1, 2], ['undetermined', 'undetermined'], [1, 2]],
  ['the odd one out diverges', [2, 2, 2, 1], ['reproduced', 'reproduced', 'reproduced', 'diverged'], [2]],
  ['what no value explains diverges', [9], ['diverged'], [0, 1, 2, 3]],
])('%s', (_, seen, results, allowed) => {
  const trials = seen.map(shows);
  const fitted = fit(trials);
  expect(trials.map((trial) => fitted.resultOf(trial))).toEqual(results);
  expect(fitted.allowed(surge)).toEqual(allowed);
});

test('agrees with trying every assignment', () => {
  const unknowns: Unknown<number>[] = [[0, 1, 2], [0, 1, 2], [0, 1], [1]].map((values) => ({ values }));
  const assignments = unknowns.reduce<Map<Unknown, unknown>[]>(
    (partial, unknown) => partial.flatMap((values) => unknown.values.map((v) => new Map(values).set(unknown, v))),
    [new Map<Unknown, unknown>()],
  );
  const sumIn = fc.tuple(fc.subarray(unknowns), fc.subarray([0, 1, 2, 3, 4])).map(([needs, sums]): Trial => ({
    needs,
    holds: (valueOf) => sums.includes(needs.reduce((total, need) => total + valueOf(need), 0)),
  }));
  fc.assert(
    fc.property(fc.array(sumIn, { maxLength: 8 }), (trials) => {
      const failures = assignments.map((values) =>
        trials.filter((trial) => !trial.holds(<T>(unknown: Unknown<T>) => values.get(unknown) as T)),
      );
      const least = Math.min(...failures.map(({ length }) => length));
      const resultOf = (trial: Trial): string => {
        if (failures.every((failed) => failed.length > least || failed.includes(trial))) return 'diverged';
        const contested = failures.some((failed) => failed.length <= least + 1 && failed.includes(trial));
        return contested ? 'undetermined' : 'reproduced';
      };
      const fitted = fit(trials);
      expect(fitted.misfits).toBe(least);
      expect(trials.filter((trial) => !trial.holds(fitted.best))).toHaveLength(least);
      expect(trials.map((trial) => fitted.resultOf(trial))).toEqual(trials.map(resultOf));
    }),
    { seed: 1, numRuns: 500 },
  );
});
