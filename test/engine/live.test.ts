import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readInputs } from '../../parsers/read.js';
import type { LiveEvent } from '../../src/core/live-event.js';
import type { Observation } from '../../src/core/observation.js';
import type { Source } from '../../src/core/record.js';
import { SECOND, later } from '../../src/core/time.js';
import { createLiveEngine } from '../../src/engine/live/engine.js';
import { check } from '../../src/index.js';
import { HEALTHY, OUTAGE, RECORDINGS, fileOf, logOf, logPath } from '../recordings.js';
import { KINDS, runOf } from '../store/histories.js';

async function read(path: string) {
  const sources = new Set<Source>();
  const observations: Observation[] = [];
  for await (const { source, items } of readInputs([path], {})) {
    sources.add(source);
    observations.push(...items.flatMap((item) => item.observations));
  }
  return { sources: [...sources], observations };
}

/** Gives the engine the observations in pieces that end at `cuts`, with a look after each. */
function follow({ sources, observations }: Awaited<ReturnType<typeof read>>, cuts: number[]) {
  const engine = createLiveEngine(
    sources.map((source) => ({ ...source, end: null })),
    {},
  );
  const events: LiveEvent[] = [];
  let now: bigint | null = null;
  for (const [i, observation] of observations.entries()) {
    if (cuts.includes(i)) events.push(...engine.look(now));
    engine.add(observation);
    now = later(now, observation.at);
  }
  for (let i = 0; i < 3; i++) events.push(...engine.look(now));
  return { engine, events, now: now! };
}

test.each([logPath(OUTAGE), join(RECORDINGS, 'router-gateway-reverted-v1.10.0-rc1/watch.jsonl.gz')])(
  'following %s in any pieces ends as check does',
  async (path) => {
    const [input, { workloads }] = await Promise.all([read(path), check([path])]);
    const ending = ({ verdict, health, updates, findings }: any) => ({
      verdict,
      health,
      updates,
      findings: findings.map(({ id, message }: any) => [id, message]).sort(),
    });
    const property = fc.property(fc.array(fc.nat(input.observations.length), { maxLength: 12 }), (cuts) => {
      const { engine, events } = follow(input, cuts);
      expect(engine.workloads().map(({ workload }) => ending(workload))).toEqual(workloads.map(ending));
      const standing = new Set(events.filter(({ type }) => type === 'opened').map(({ finding }) => finding?.id));
      for (const { type, finding } of events) if (type === 'withdrawn') standing.delete(finding?.id);
      expect([...standing].sort()).toEqual(workloads[0]?.findings.map(({ id }) => id).sort());
    });
    fc.assert(property, { seed: 1, numRuns: 10 });
  },
);

test('each step, and each change of health, is told once', async () => {
  const input = await read(logPath(HEALTHY));
  const { events } = follow(
    input,
    [...input.observations.keys()].filter((i) => i % 25 === 0),
  );
  const told = (wanted: string) => events.filter(({ type }) => type === wanted).map(({ message }) => message);
  expect(told('step')).toEqual(told('step').map((_, i) => `step ${i + 1} is done`));
  expect(told('step').length).toBeGreaterThan(1);
  expect(told('health').at(-1)).toBe('healthy, 5 of 5 pods');
  expect(told('opened')).toEqual([]);
});

test('a stall is found by the clock, with no new record', async () => {
  const lines = logOf('argo-analysis-inconclusive-v1.9.1');
  const { engine, events, now } = follow(await read(fileOf(lines)), []);
  expect(events.filter(({ type }) => type === 'opened')).toEqual([]);
  const twoDays = now + 2n * 86_400n * SECOND;
  expect([...engine.look(twoDays), ...engine.look(twoDays + SECOND)]).toMatchObject([
    { type: 'opened', finding: { rule: 'stalled' } },
  ]);
});

test('over many days it keeps only the frames since the last checkpoint, and loses no finding', async () => {
  const path = fileOf([0, 2, 4, 6].flatMap((day) => runOf(KINDS.outage, day, 1)));
  const input = await read(path);
  const { engine } = follow(
    input,
    [...input.observations.keys()].filter((i) => i % 300 === 0),
  );
  const [{ workload, frames }] = engine.workloads() as [any];
  expect(workload.findings.map(({ id }: any) => id)).toEqual(
    (await check([path])).workloads[0]?.findings.map(({ id }) => id),
  );
  expect(new Set(frames.map(({ at }: any) => at / (86_400n * SECOND))).size).toBe(1);
});
