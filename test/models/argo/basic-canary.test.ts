import fc from 'fast-check';
import { expect, test } from 'vitest';
import { releases } from '../../../src/domain/version.js';
import { type Pods, nextSizes } from '../../../src/models/argo/basic-canary.js';
import { NEWEST_KNOWN, type Traits, eraOf } from '../../../src/models/argo/traits.js';
import { resolveBudgets } from '../../../src/models/budgets.js';

const budget = fc.oneof(fc.nat(4), fc.constantFrom('10%', '25%', '50%', '100%'));

/** Before each sync some pods become ready, and a step or an abort may move the weight. */
const turn = fc.record({
  weight: fc.option(fc.oneof(fc.constantFrom(0, 100), fc.nat(100)), { freq: 2 }),
  newReady: fc.nat(3),
  stableReady: fc.nat(3),
});

const course = fc.record({
  replicas: fc.integer({ min: 1, max: 30 }),
  surge: budget,
  unavailable: budget,
  turns: fc.array(turn, { minLength: 40, maxLength: 40 }),
});
type Course = typeof course extends fc.Arbitrary<infer T> ? T : never;

const resized = ({ available }: Pods, size: number, ready = 0): Pods => ({
  size,
  available: Math.min(size, available + ready),
});

/** Plays an update from rest, and says which promise it breaks first. */
function breachIn({ replicas, surge, unavailable, turns }: Course, traits: Traits): string | null {
  const budgets = resolveBudgets(replicas, surge, unavailable);
  let [fresh, stable, weight] = [{ size: 0, available: 0 }, { size: replicas, available: replicas }, 0];
  for (const next of turns) {
    weight = next.weight ?? weight;
    fresh = resized(fresh, fresh.size, next.newReady);
    stable = resized(stable, stable.size, next.stableReady);
    const wanted = nextSizes({ replicas, weight, ...budgets }, fresh, stable, 0, traits);
    // A sync that resizes the stable ReplicaSet ends there.
    if (wanted.stable === stable.size) fresh = resized(fresh, wanted.new);
    else stable = resized(stable, wanted.stable);
    if (fresh.available + stable.available < replicas - budgets.maxUnavailable) return 'floor';
    if (fresh.size + stable.size > replicas + budgets.maxSurge) return 'ceiling';
  }
  return null;
}

test('the current sizing keeps floor and ceiling in every state that it reaches', () => {
  const { traits } = eraOf(NEWEST_KNOWN);
  fc.assert(
    fc.property(course, (played) => {
      expect(breachIn(played, traits)).toBeNull();
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('the same courses take 0.9.1 under its floor', () => {
  const { traits } = eraOf(releases('0.9.1').min);
  expect(fc.sample(course, { seed: 1, numRuns: 100 }).map((played) => breachIn(played, traits))).toContain('floor');
});
