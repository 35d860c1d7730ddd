import { describe, expect, it } from 'vitest';
import { resizeChecks } from '../../../../src/controllers/deployment/model/invariants.js';
import { resizesOf } from '../../../../src/controllers/deployment/model/reconcile.js';
import {
  type DeploymentSettings,
  type SetState,
  ceilingOf,
  floorOf,
  settingsOf,
  totalSize,
} from '../../../../src/controllers/deployment/model/state.js';

const settings = (more: Partial<DeploymentSettings> = {}): DeploymentSettings => ({
  strategy: 'rolling',
  replicas: 12,
  maxSurge: 2,
  maxUnavailable: 3,
  paused: false,
  template: 'new',
  ...more,
});

/** `a 9/7, new 5/0`: each ReplicaSet's size and available pods, oldest first, last scaled for 12 replicas. */
const sets = (text: string): SetState[] =>
  [...text.matchAll(/(\w+) (\d+)\/(\d+)/g)].map(([, hash = '', size, available], i) => ({
    hash,
    template: hash,
    createdAt: BigInt(i),
    size: Number(size),
    pods: Number(size),
    available: Number(available),
    desiredReplicas: 12,
    maxReplicas: 14,
  }));

describe('one sync', () => {
  it.each<[string, Partial<DeploymentSettings>, string, string]>([
    ['creates and cuts at once', {}, 'a 12/12', 'create 2, a 9'],
    ['ends after growing', {}, 'a 9/9, new 2/2', 'new 5'],
    ['waits at the floor', {}, 'a 9/9, new 5/0', ''],
    ['cuts what the new pods replace', {}, 'a 9/9, new 5/4', 'a 5'],
    ['clears unhealthy pods below the floor', {}, 'a 12/2, new 2/0', 'a 9'],
    ['stops at a status that lags', {}, 'a 9/11, new 5/4', ''],
    ['drops a half-made revision first', {}, 'a 9/9, b 5/0, new 0/0', 'b 0'],
    ['takes an older ReplicaSet back', {}, 'new 0/0, b 12/12', 'new 2'],
    ['scales up in proportion', { replicas: 26 }, 'a 9/9, new 5/0', 'a 18, new 10'],
    ['scales down blind to health', { replicas: 4 }, 'a 9/9, new 5/0', 'a 4, new 2'],
    ['scales to nothing', { replicas: 0 }, 'a 9/9, new 5/0', 'a 0, new 0'],
    ['scales before it rolls', { replicas: 7 }, 'a 12/12', 'a 7'],
    ['creates nothing while paused', { paused: true }, 'a 12/12', ''],
    ['tops up while paused', { paused: true }, 'a 6/6, new 5/5', 'a 9, new 5'],
    ['empties the old while paused', { paused: true }, 'a 2/2, new 12/12', 'a 0'],
    ['recreates: old pods first', { strategy: 'recreate' }, 'a 12/12', 'a 0'],
    ['recreates: then the new', { strategy: 'recreate' }, 'a 0/0', 'create 12'],
  ])('%s', (_, more, state, expected) => {
    const resizes = resizesOf(settings(more), sets(state));
    expect(resizes.map(({ target, to }) => `${target ?? 'create'} ${to}`).join(', ')).toBe(expected);
  });

  it('shows its arithmetic', () => {
    expect(resizesOf(settings(), sets('a 9/9, new 5/4'))[0]?.why).toContain('13 available − floor 9 lets 4 go');
  });
});

it.each<[string, Partial<DeploymentSettings>, string, string | null, number, number]>([
  ['created-while-paused', { paused: true }, 'a 12/12', null, 0, 2],
  ['new-above-replicas', {}, 'a 0/0, new 11/11', 'new', 11, 13],
  ['old-grows', {}, 'a 6/6, new 5/5', 'a', 6, 8],
  ['recreate-overlaps', { strategy: 'recreate' }, 'a 12/12', null, 0, 12],
  ['cut-below-floor', {}, 'a 9/9, new 5/1', 'a', 9, 7],
])('spots %s', (id, more, state, target, from, to) => {
  expect(resizeChecks(settings(more), sets(state), { target, from, to })).toMatchObject([{ id }]);
});

it('finishes every update within its budgets, in a closed loop', () => {
  for (const replicas of [1, 2, 5, 12, 31]) {
    for (const [maxSurge, maxUnavailable] of [
      ['25%', '25%'],
      [0, '1%'],
      [1, 0],
      ['100%', 40],
    ]) {
      const now = {
        ...settingsOf({ replicas, strategy: { rollingUpdate: { maxSurge, maxUnavailable } } }),
        template: 'new',
      };
      const state = sets(`a ${replicas}/${replicas}, new 0/0`).map((set) => ({ ...set, desiredReplicas: replicas }));
      for (let sync = 0; sync < 4 * replicas; sync++) {
        for (const resize of resizesOf(now, state)) {
          expect(resizeChecks(now, state, resize)).toEqual([]);
          const set = state.find(({ hash }) => hash === resize.target)!;
          Object.assign(set, { size: resize.to, available: Math.min(set.available, resize.to) });
        }
        expect(totalSize(state)).toBeLessThanOrEqual(ceilingOf(now));
        expect(state[0]!.available + state[1]!.available).toBeGreaterThanOrEqual(floorOf(now));
        state[1]!.available = Math.min(state[1]!.size, state[1]!.available + 1);
      }
      expect(state.map(({ size }) => size)).toEqual([0, replicas]);
    }
  }
});
