import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDuration, formatTime, parseDuration, parseTime, timeOrNull } from '../../src/core/time.js';

test.each([
  ['2026-03-02T10:00:00.000000001Z', '2026-03-02T10:00:00.000000001Z'],
  ['2026-03-02T10:00:00.250Z', '2026-03-02T10:00:00.25Z'],
  ['2026-03-02T01:00:00+05:30', '2026-03-01T19:30:00Z'],
  ['2026-03-02 10:00:00.5 -0700', '2026-03-02T17:00:00.5Z'],
  ['2026-03-02T10:00:00', null],
  ['2026-13-02T10:00:00Z', null],
  ['2026-02-31T10:00:00Z', null],
  ['2026-03-00T10:00:00Z', null],
  ['2026-03-02T25:00:00Z', null],
  ['2026-03-02T10:60:00Z', null],
  ['2026-03-02T10:00:00+24:00', null],
  ['0070-03-02T10:00:00Z', null],
  ['2026-03-02t10:00:00,1234567891z', '2026-03-02T10:00:00.123456789Z'],
  ['2026-02-29T10:00:00Z', null],
  ['2028-02-29T23:00:00-02:00', '2028-03-01T01:00:00Z'],
  ['0001-01-01T00:00:00Z', null],
])('reads the time %s as %s', (text, utc) => {
  expect(timeOrNull(parseTime(text))).toBe(utc);
});

test('writes any second as a Date does, whichever day came before', () => {
  const matchesDate = (seconds) =>
    formatTime(BigInt(seconds) * 1_000_000_000n) === new Date(seconds * 1000).toISOString().replace('.000', '');
  const nearMidnight = fc.integer({ min: 86_390, max: 86_410 });
  fc.assert(fc.property(fc.oneof(fc.integer({ min: 0, max: 2 ** 33 }), nearMidnight), matchesDate), { seed: 1 });
});

test.each([
  ['1m30s', 90],
  ['1.5h', 5400],
  ['250ms', 0.25],
  [30, 30],
  ['5 minutes', null],
])('reads the duration %s as %s seconds', (text, seconds) => {
  expect(parseDuration(text)).toBe(seconds);
});

test.each([
  [0.04, '40ms'],
  [16.84, '16.8s'],
  [725, '12m 5s'],
  [3600, '1h'],
  [273_600, '3d 4h'],
])('says %s seconds as %s', (seconds, text) => {
  expect(formatDuration(seconds)).toBe(text);
});
