import { readdirSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import type { Observation } from '../../src/core/observation.js';
import { ObservationBuffer } from '../../src/engine/buffer.js';
import { scratch } from '../store/scratch.js';

const observations = Array.from({ length: 1000 }, (_, i): Observation => {
  const fact = { type: 'response' as const, allowed: true, message: `answer ${i}`, patch: [] };
  return { source: 0, line: i + 1, record: i + 1, subject: `Job/default/${i % 3}`, at: BigInt(i), fact };
});

function filled(budget?: number, heap?: number): ObservationBuffer {
  const buffer = new ObservationBuffer(budget, heap);
  for (const observation of observations) buffer.add(observation);
  return buffer;
}

afterEach(() => vi.unstubAllEnvs());

test.each([undefined, 20_000, 0])('gives each subject its observations in order, with a budget of %s', (budget) => {
  const buffer = filled(budget);
  expect(buffer.subjects()).toEqual(['Job/default/0', 'Job/default/1', 'Job/default/2']);
  for (const subject of [...buffer.subjects(), 'Job/default/absent']) {
    expect(buffer.about(subject)).toEqual(observations.filter((each) => each.subject === subject));
  }
  buffer.close();
});

test('tells the types of a subject’s facts, spilled or not', () => {
  const buffer = filled(0);
  buffer.add({ ...observations[0], fact: { type: 'marker', marker: 'basic' } });
  expect(buffer.typesAbout('Job/default/0')).toEqual(['response', 'marker']);
  expect(buffer.typesAbout('Job/default/absent')).toEqual([]);
  buffer.close();
});

test('refuses a subject that would exhaust the heap, and names the way out', () => {
  const buffer = filled(0, 50_000);
  expect(() => buffer.about('Job/default/1')).toThrow(/Job\/default\/1 need more memory.*--max-old-space-size=1024/);
  buffer.close();
});

test('spills to a file that has no name, so that a kill leaves nothing', () => {
  vi.stubEnv('TMPDIR', scratch(''));
  const buffer = filled(0);
  expect(readdirSync(process.env.TMPDIR!)).toEqual([]);
  buffer.close();
});

test('needs the disk only past its budget, and says so if there is none', () => {
  vi.stubEnv('TMPDIR', scratch('absent'));
  expect(filled().subjects()).toHaveLength(3);
  expect(() => filled(0)).toThrow(/absent cannot take the rest.*Set TMPDIR/);
});
