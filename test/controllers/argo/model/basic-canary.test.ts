import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type PodCounts, nextSizes } from '../../../../src/controllers/argo/model/basic-canary.js';
import { type Behaviours, NEWEST_KNOWN, releaseRangeOf } from '../../../../src/controllers/argo/model/releases.js';
import { releases } from '../../../../src/core/release.js';
import { resolveBudgets } from '../../../../src/kubernetes/budgets.js';

const budget = fc.oneof(fc.nat(4), fc.constantFrom('10%', '25%', '50%', '100%'));

/** Before each sync some pods become ready, and a step or an abort may move the weight. */
const step = fc.record({
  weight: fc.option(fc.oneof(fc.constantFrom(0, 100), fc.nat(100)), { freq: 2 }),
  newReady: fc.nat(3),
  stableReady: fc.nat(3),
});

const course = fc.record({
  replicas: fc.integer({ min: 1, max: 30 }),
  surge: budget,
  unavailable: budget,
  turns: fc.array(step, { minLength: 40, maxLength: 40 }),
});
type Course = typeof course extends fc.Arbitrary<infer T> ? T : never;

const resized = ({ available }: PodCounts, size: number, ready = 0): PodCounts => ({
  size,
  available: Math.min(size, available + ready),
});

/** Plays an update from rest, and says which promise it breaks first. */
function violationIn({ replicas, surge, unavailable, turns }: Course, behaviours: Behaviours): string | null {
  const budgets = resolveBudgets(replicas, surge, unavailable);
  let [newRS, stable, weight] = [{ size: 0, available: 0 }, { size: replicas, available: replicas }, 0];
  for (const next of turns) {
    weight = next.weight ?? weight;
    newRS = resized(newRS, newRS.size, next.newReady);
    stable = resized(stable, stable.size, next.stableReady);
    const wanted = nextSizes({ replicas, weight, ...budgets }, newRS, stable, 0, behaviours);
    // A sync that resizes the stable ReplicaSet ends there.
    if (wanted.stable === stable.size) newRS = resized(newRS, wanted.new);
    else stable = resized(stable, wanted.stable);
    if (newRS.available + stable.available < replicas - budgets.maxUnavailable) return 'floor';
    if (newRS.size + stable.size > replicas + budgets.maxSurge) return 'ceiling';
  }
  return null;
}

test('the current sizing keeps floor and ceiling in every state that it reaches', () => {
  const { behaviours } = releaseRangeOf(NEWEST_KNOWN);
  fc.assert(
    fc.property(course, (played) => {
      expect(violationIn(played, behaviours)).toBeNull();
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('the same courses take 0.9.1 under its floor', () => {
  const { behaviours } = releaseRangeOf(releases('0.9.1').min);
  expect(fc.sample(course, { seed: 1, numRuns: 100 }).map((played) => violationIn(played, behaviours))).toContain(
    'floor',
  );
});
