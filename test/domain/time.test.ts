import { expect, test } from 'vitest';
import { formatDuration, parseDuration, parseTime, timeOrNull } from '../../src/domain/time.js';

test.each([
  ['2026-03-02T10:00:00.000000001Z', '2026-03-02T10:00:00.000000001Z'],
  ['2026-03-02T10:00:00.250Z', '2026-03-02T10:00:00.25Z'],
  ['2026-03-02T01:00:00+05:30', '2026-03-01T19:30:00Z'],
  ['2026-03-02 10:00:00.5 -0700', '2026-03-02T17:00:00.5Z'],
  ['2026-03-02T10:00:00', null],
  ['2026-13-02T10:00:00Z', null],
  ['0001-01-01T00:00:00Z', null],
])('reads the time %s as %s', (text, utc) => {
  expect(timeOrNull(parseTime(text))).toBe(utc);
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
