// Stopping anywhere, saving the state as bytes and going on from those gives what an unbroken run gives.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gather } from '../../src/api/common/gather.js';
import type { Frame } from '../../src/core/frame.js';
import type { History } from '../../src/core/history.js';
import { DEFAULT_THRESHOLDS, type RuleConfig } from '../../src/core/policy.js';
import type { Source } from '../../src/core/record.js';
import { DAY } from '../../src/core/time.js';
import { createEngine } from '../../src/engine/engine.js';
import { initRules, runRules, tickRules } from '../../src/engine/rules.js';
import { joinSegments } from '../../src/engine/segments.js';
import { workloadsIn } from '../../src/engine/subjects.js';
import { RULES } from '../../src/rules/index.js';
import { edit } from '../incidents/edits.js';
import { HEALTHY, RECORDINGS, fileOf, logOf } from '../recordings.js';
import { KINDS, runOf } from '../store/histories.js';

const saved = <T>(state: T): T => deserialize(serialize(state));

const engineOf = (history: History, sources: Source[]) => createEngine(history, sources, { detailed: true });

const MANIFEST = join(RECORDINGS, HEALTHY, 'manifest.yaml');

/** No real controller on record passes its ceiling, or keeps failing. */
const ALTERATIONS = [
  ['end with: (revision 2) from 0 to 1', 'replace: (revision 2) from 0 to 1 => (revision 2) from 0 to 60'],
  ['every 2s, 6 syncs: roCtx.reconcile err the server is unable to handle the request'],
];

/** The frames of every workload in every recording, by each of its sources. */

async function loadHistories() {
  const altered = ALTERATIONS.map((edits) => fileOf(edits.reduce(edit, logOf(HEALTHY))));
  const histories: Frame[][] = [];
  const recorded = readdirSync(RECORDINGS, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.gz'),
  );
  const timelines = readdirSync('samples/timeline').map((name) => join('samples/timeline', name));
  for (const path of [
    ...recorded.map((name) => join(RECORDINGS, name)),
    ...timelines,
    'samples/job/illegal-review.json',
    ...altered,
  ]) {
    await gather([path], { spec: altered.includes(path) ? [MANIFEST] : [] }, (history, sources) => {
      const engine = engineOf(history, sources);
      for (const id of workloadsIn(history)) histories.push(engine.segments(id, null).flatMap(({ frames }) => frames));
    });
  }
  return histories;
}

/** Strict enough that every rule with a state has something open. */
const config: RuleConfig = {
  thresholds: {
    ...DEFAULT_THRESHOLDS,
    podsWaitSeconds: 1,
    surplusGraceSeconds: 0,
    failedSyncs: 1,
    failureStreakSeconds: 0,
  },
  minAvailable: '90%',
  maxDuration: 10,
};

function judge(frames: readonly Frame[], stops: readonly number[]) {
  let state = initRules();
  const bounds = [0, ...stops.toSorted((a, b) => a - b), frames.length];
  const results = bounds.slice(1).map((end, i) => {
    state = saved(state);
    // Asking what is open, as a live display does, must change nothing either.
    tickRules(state, frames[end - 1]?.at ?? null, config);
    return runRules(state, frames.slice(bounds[i], end), config);
  });
  results.push(tickRules(state, (frames.at(-1)?.at ?? 0n) + DAY, config));
  return { updates: results.flatMap(({ updates }) => updates), findings: results.flatMap(({ findings }) => findings) };
}

test('a checkpoint of the rules at every frame changes no finding and no update', async () => {
  const exercised = new Set<string>();
  for (const frames of await loadHistories()) {
    const unbroken = judge(frames, []);
    expect(judge(frames, [...frames.keys()])).toEqual(unbroken);
    for (const { rule } of unbroken.findings) exercised.add(rule);
  }
  expect([...exercised].sort()).toEqual(RULES.map(({ id }) => id).sort());
});

test.each([
  ['logs', ['healthy', 'outage', 'analysis', 'restart']],
  ['the API’s records', ['watch', 'audit', 'deployment']],
] as const)('resuming %s from any checkpoint gives the rest of the unbroken run', (_, kinds) => {
  const day = fc.record({ kind: fc.constantFrom(...kinds), hour: fc.nat(24), pause: fc.integer({ min: 2, max: 4 }) });
  let resumed = 0;
  const property = fc.asyncProperty(fc.array(day, { minLength: 3, maxLength: 4 }), async (days) => {
    let date = 0;
    const lines = days.flatMap(({ kind, hour, pause }) => {
      date += pause;
      return runOf(KINDS[kind], date, hour);
    });
    await gather([fileOf(lines)], {}, (history, sources) => {
      const engine = engineOf(history, sources);
      for (const id of workloadsIn(history)) {
        const unbroken = engine.segments(id, null);
        for (const [i, { checkpoint }] of unbroken.slice(0, -1).entries()) {
          const rest = engine.segments(id, saved(checkpoint));
          expect(joinSegments(id, null, rest)).toEqual(joinSegments(id, null, unbroken.slice(i + 1)));
          resumed++;
        }
      }
    });
  });
  return fc.assert(property, { seed: 1, numRuns: 5 }).then(() => expect(resumed).toBeGreaterThan(2));
});
