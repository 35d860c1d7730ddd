import { describe, expect, it } from 'vitest';
import type { ActualStatus, Task } from '../../../../src/controllers/timeline/facts.js';
import { pass, stoppable } from '../../../../src/controllers/timeline/model/pass.js';

const STATUSES: Record<string, ActualStatus> = {
  H: 'healthy',
  r: 'running',
  u: 'unhealthy',
  p: 'pending',
  x: 'failed',
};

/** One letter for each task. */
const tasksOf = (version: number, letters: string): Task[] =>
  [...letters].map((letter, i) => ({
    id: `${version}-${i}`,
    version,
    image: null,
    desired: 'running',
    actual: STATUSES[letter]!,
    failureReason: null,
    createdAt: null,
    updatedAt: null,
    startedAt: null,
  }));

const specOf = ([replicas, maxSurge, maxUnavailable]: readonly [number, number, number]) => ({
  fromVersion: 1,
  toVersion: 2,
  replicas,
  maxSurge,
  maxUnavailable,
});

describe('pass', () => {
  it.each([
    ['surges first', [2, 1, 0], 'HH', '', 1, 0, null],
    ['creates no more than the replicas', [2, 5, 0], 'HH', '', 2, 0, null],
    ['waits for a target that only runs', [2, 1, 0], 'HH', 'r', 0, 0, null],
    ['trades a healthy target for an old task', [2, 1, 0], 'Hr', 'H', 0, 1, null],
    ['refills a freed slot', [2, 1, 0], 'Hx', 'H', 1, 0, null],
    ['succeeds with the last stop', [2, 1, 0], 'Hx', 'HH', 0, 1, 'succeeded'],
    ['is held by health before the budget', [5, 2, 2], 'HHHHH', 'HH', 0, 2, null],
    ['stalls on an unhealthy old task', [2, 1, 0], 'Hu', 'H', 0, 0, null],
    ['stalls on an old task that died earlier', [2, 1, 0], 'HHx', 'H', 0, 0, null],
    ['never stops first', [2, 0, 1], 'HH', '', 0, 0, null],
    ['fails with a failed target', [2, 2, 0], 'HH', 'Hx', 0, 0, 'failed'],
    ['bears an unhealthy target', [2, 1, 0], 'HH', 'u', 0, 0, null],
  ] as const)('%s', (_, budgets, old, targets, create, stops, ends) => {
    const result = pass(specOf(budgets), [...tasksOf(1, old), ...tasksOf(2, targets)]);
    expect([result.create, result.stop.length, result.ends]).toEqual([create, stops, ends]);
  });

  it('stops the greatest id, whatever its health', () => {
    const { stop } = pass(specOf([3, 1, 1]), [...tasksOf(1, 'uHH'), ...tasksOf(2, 'H')]);
    expect(stop.map(({ id }) => id)).toEqual(['1-2']);
  });

  it('ends a move to a lower version as rolled back', () => {
    const spec = { ...specOf([2, 0, 1]), fromVersion: 2, toVersion: 1 };
    expect(pass(spec, [...tasksOf(1, 'HH'), ...tasksOf(2, 'x')]).ends).toBe('rolled_back');
  });

  it('stops more over several passes when a stop costs no availability', () => {
    const tasks = [...tasksOf(1, 'HHu'), ...tasksOf(2, 'HH')];
    expect([pass(specOf([3, 2, 0]), tasks).stop.length, stoppable(specOf([3, 2, 0]), tasks)]).toEqual([1, 2]);
  });
});
