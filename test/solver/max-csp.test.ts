import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Constraint, type Variable, solveMaxCsp, variable } from '../../src/solver/max-csp.js';

const surge = variable([0, 1, 2, 3]);
const shows = (pods: number): Constraint => ({ needs: [surge], holds: () => surge.value === pods });

test.each([
  ['one trial cannot vouch for itself', [2], ['undetermined'], [2]],
  ['two that agree vouch for each other', [2, 2], ['reproduced', 'reproduced'], [2]],
  ['of two that disagree, either may be wrong', [1, 2], ['undetermined', 'undetermined'], [1, 2]],
  ['the odd one out diverges', [2, 2, 2, 1], ['reproduced', 'reproduced', 'reproduced', 'diverged'], [2]],
  ['what no value explains diverges', [9], ['diverged'], [0, 1, 2, 3]],
])('%s', (_, seen, results, allowed) => {
  const constraints = seen.map(shows);
  const fitted = solveMaxCsp(constraints);
  expect(constraints.map((constraint) => fitted.resultOf(constraint))).toEqual(results);
  expect(fitted.allowed(surge)).toEqual(allowed);
});

test('agrees with trying every assignment', () => {
  const unknowns: Variable<number>[] = [[0, 1, 2], [0, 1, 2], [0, 1], [1]].map((values) => variable(values));
  const assignments = unknowns.reduce<Map<Variable, unknown>[]>(
    (partial, variable) => partial.flatMap((values) => variable.values.map((v) => new Map(values).set(variable, v))),
    [new Map<Variable, unknown>()],
  );
  const sumIn = fc.tuple(fc.subarray(unknowns), fc.subarray([0, 1, 2, 3, 4])).map(([needs, sums]): Constraint => ({
    needs,
    holds: () => sums.includes(needs.reduce((total, need) => total + need.value, 0)),
  }));
  fc.assert(
    fc.property(fc.array(sumIn, { maxLength: 8 }), (constraints) => {
      const failures = assignments.map((values) => {
        for (const [unknown, value] of values) unknown.value = value;
        return constraints.filter((constraint) => !constraint.holds());
      });
      const least = Math.min(...failures.map(({ length }) => length));
      const resultOf = (constraint: Constraint): string => {
        if (failures.every((failed) => failed.length > least || failed.includes(constraint))) return 'diverged';
        const contested = failures.some((failed) => failed.length <= least + 1 && failed.includes(constraint));
        return contested ? 'undetermined' : 'reproduced';
      };
      const fitted = solveMaxCsp(constraints);
      expect(fitted.cost).toBe(least);
      expect(constraints.filter((constraint) => !constraint.holds())).toHaveLength(least);
      expect(constraints.map((constraint) => fitted.resultOf(constraint))).toEqual(constraints.map(resultOf));
    }),
    { seed: 1, numRuns: 500 },
  );
});
