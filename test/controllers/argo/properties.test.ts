import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../../../src/index.js';
import { HEALTHY, OUTAGE, checkLines, fileOf, judgementsOf, logOf, logPath } from '../../recordings.js';

const seeded = (numRuns: number) => ({ seed: 1, numRuns, endOnFailure: true });
const judge = async (...inputs: string[]) => judgementsOf(await check(inputs));

test.each([HEALTHY, OUTAGE])('another rollout’s lines change nothing in %s', async (recording) => {
  const lines = logOf(recording);
  const [alone] = await judge(logPath(recording));
  const other = logOf('argo-abort-retry-v1.6.4').filter((line) => line.includes('argo-abort-retry'));
  const places = fc.array(fc.nat(lines.length - 1), { minLength: other.length, maxLength: other.length });
  await fc.assert(
    fc.asyncProperty(fc.noBias(places), async (drawn) => {
      const sorted = drawn.toSorted((a, b) => a - b);
      const mixed = lines.flatMap((line, at) => {
        const time = /^time="[^"]*"/.exec(line)?.[0] ?? '$&';
        return [line, ...other.filter((_, i) => sorted[i] === at).map((guest) => guest.replace(/^time="[^"]*"/, time))];
      });
      const judged = await judge(fileOf(mixed));
      expect(judged).toHaveLength(2);
      expect(judged).toContainEqual(alone);
    }),
    seeded(4),
  );
});

test.each([HEALTHY, OUTAGE])('%s given twice counts once', async (recording) => {
  expect(await judge(logPath(recording), fileOf(logOf(recording)))).toEqual(await judge(logPath(recording)));
});

test('two overlapping pieces, in either order, give the whole log’s report', async () => {
  const lines = logOf(OUTAGE);
  const whole = await judge(logPath(OUTAGE));
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 100, max: 1000 }), fc.integer({ min: 60, max: 200 }), async (cut, overlap) => {
      const [head, tail] = [fileOf(lines.slice(0, cut + overlap)), fileOf(lines.slice(cut))];
      expect(await judge(head, tail)).toEqual(whole);
      expect(await judge(tail, head)).toEqual(whole);
    }),
    seeded(6),
  );
});

test('a log that is newest first gives the same report', async () => {
  expect(await judge(fileOf(logOf(OUTAGE).reverse()))).toEqual(await judge(logPath(OUTAGE)));
});

test.each([
  HEALTHY,
  'fault-786-v0.9.2',
  'argo-abort-retry-v1.6.4',
  'argo-routed-dynamic-v1.2.2',
  'argo-bluegreen-auto-v0.9.1',
])('no prefix or suffix of %s fails', async (recording) => {
  const lines = logOf(recording);
  await fc.assert(
    fc.asyncProperty(fc.noBias(fc.integer({ min: 10, max: lines.length - 10 })), async (cut) => {
      expect((await checkLines(lines.slice(0, cut))).verdict).not.toBe('fail');
      expect((await checkLines(lines.slice(cut))).verdict).not.toBe('fail');
    }),
    seeded(8),
  );
});
