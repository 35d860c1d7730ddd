import { scan } from './collections.js';

/** Nanoseconds since 1970, UTC. A `Date` would not do: a whole timeline can fit in one millisecond. */
export type Instant = bigint;

export const SECOND = 1_000_000_000n;
export const DAY = 86_400n * SECOND;
/** Later than anything on record. */
export const END_OF_TIME = 2n ** 62n;

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d:\d\d)(?:[.,](\d{1,9})\d*)? ?([Zz]|[+-]\d\d:?\d\d)$/;

/** Null for anything but an RFC 3339 time with a zone, and for Go's zero time, which means "unset". */
export function parseTime(text: unknown): Instant | null {
  if (typeof text !== 'string') return null;
  if (text !== lastParsed.text) lastParsed = { text, at: parseText(text) };
  return lastParsed.at;
}

/** The stamps in one object, and in one after another, are mostly the same. */
let lastParsed: { text: string; at: Instant | null } = { text: '', at: null };

function parseText(text: string): Instant | null {
  const match = RFC_3339.exec(text);
  if (!match) return null;
  const [, date = '', clock, fraction, zone = ''] = match;
  const ms = Date.parse(`${date}T${clock}${zone.length === 5 ? `${zone.slice(0, 3)}:${zone.slice(3)}` : zone}`);
  if (!(ms > 0) || !isRealDay(date)) return null;
  return BigInt(ms) * 1_000_000n + (fraction ? BigInt(fraction.padEnd(9, '0')) : 0n);
}

/** `Date.parse` takes 31 February for a day in March. */
function isRealDay(date: string): boolean {
  const day = Number(date.slice(8));
  return day <= 28 || new Date(date).getUTCDate() === day;
}

const twoDigits = (value: number): string => (value < 10 ? '0' : '') + Math.floor(value);

/** `toISOString` is slow, and one time after another is of the same day. */
let lastDay = { day: NaN, date: '' };

/** RFC 3339 in UTC, with the fraction digits that are known. */
export function formatTime(at: Instant): string {
  const seconds = Number(at / SECOND);
  const day = Math.floor(seconds / 86_400);
  if (day !== lastDay.day) lastDay = { day, date: new Date(day * 86_400_000).toISOString().slice(0, -14) };
  const clock = seconds - day * 86_400;
  const whole = `${lastDay.date}T${twoDigits(clock / 3600)}:${twoDigits((clock / 60) % 60)}:${twoDigits(clock % 60)}`;
  const nanos = at % SECOND;
  return nanos ? `${whole}.${String(nanos).padStart(9, '0').replace(/0+$/, '')}Z` : `${whole}Z`;
}

export const timeOrNull = (at: Instant | null): string | null => (at === null ? null : formatTime(at));

export const wholeSecond = (at: Instant): Instant => at - (at % SECOND);

export const plusSeconds = (at: Instant, seconds: number): Instant => at + BigInt(Math.round(seconds * 1e9));

/** 0 if either end is unknown. */
export const secondsBetween = (from: Instant | null, to: Instant | null): number =>
  from === null || to === null || from === to ? 0 : Number(to - from) / 1e9;

export const later = (a: Instant | null, b: Instant | null): Instant | null =>
  a === null || (b !== null && b > a) ? b : a;

/** For sorting; an unknown time comes first. */
export function compareTimes(a: Instant | null, b: Instant | null): number {
  if (a === b) return 0;
  return (a ?? -1n) < (b ?? -1n) ? -1 : 1;
}

/** For each item, the latest time up to it. */
export const runningLatest = (items: readonly { at: Instant | null }[]): (Instant | null)[] =>
  scan(items, null as Instant | null, (latest, { at }) => later(latest, at));

/** Merges sequences by time. Each keeps its own order. */
export function byTime<T extends { at: Instant | null }>(sequences: readonly T[][]): T[] {
  const keyed = sequences.flatMap((items) => {
    const times = runningLatest(items);
    return items.map((item, i) => ({ item, at: times[i] ?? null }));
  });
  return keyed.sort((a, b) => compareTimes(a.at, b.at)).map(({ item }) => item);
}

const UNITS: Record<string, number> = { ns: 1e-9, us: 1e-6, µs: 1e-6, ms: 1e-3, s: 1, m: 60, h: 3600, d: 86_400 };

/** Seconds in a Go duration such as `1m30s`, or in a bare number. */
export function parseDuration(value: string | number): number | null {
  const text = String(value).replace(/^\+/, '');
  if (text.length > 64) return null;
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  if (!/^((\d+(\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h|d))+$/.test(text)) return null;
  return [...text.matchAll(/([\d.]+)([^\d.]+)/g)].reduce(
    (sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit] ?? 0),
    0,
  );
}

const UNIT_PAIRS = [
  { large: 'm', small: 's', size: 60, part: 1 },
  { large: 'h', small: 'm', size: 3600, part: 60 },
  { large: 'd', small: 'h', size: 86_400, part: 3600 },
] as const;

/** A length of time as people say it: `40ms`, `16.8s`, `12m 5s`, `3d 4h`. */
export function formatDuration(seconds: number): string {
  if (seconds === 0) return '0s';
  if (seconds < 0.001) return `${Math.round(seconds * 1e6)}µs`;
  if (seconds < 0.1) return `${Math.round(seconds * 1e3)}ms`;
  if (seconds < 60) return `${Number(seconds.toFixed(1))}s`;
  const { large, small, size, part } = UNIT_PAIRS.findLast(({ size }) => seconds >= size) ?? UNIT_PAIRS[0];
  const rest = Math.floor((seconds % size) / part);
  return `${Math.floor(seconds / size)}${large}${rest ? ` ${rest}${small}` : ''}`;
}
