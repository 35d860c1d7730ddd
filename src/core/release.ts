import type { Range } from './range.js';

/** A release as one number that sorts rightly, so that a set of releases is a `Range`: 1.6.4 is 1_006_004. */
export type Release = number;

/** The first two or three numbers, whatever surrounds them: `v1.6.6+737ca89`, `1.34`. */
export function parseVersion(text: string): Release | null {
  const match = /^v*(\d{1,3})\.(\d{1,3})(?:\.(\d{1,3}))?(?!\d)/.exec(text);
  return match ? Number(match[1]) * 1e6 + Number(match[2]) * 1e3 + Number(match[3] ?? 0) : null;
}

export const formatVersion = (version: Release): string =>
  `${Math.floor(version / 1e6)}.${Math.floor(version / 1e3) % 1e3}.${version % 1e3}`;

/** The releases from one to another, inclusive; null leaves that end open. An end such as `1.4` includes its patches. */
export function releases(from: string | null, through: string | null = null): Range {
  const last = through === null ? null : parseVersion(through);
  const patches = through?.split('.').length === 2 ? 999 : 0;
  return { min: parseVersion(from ?? '') ?? 0, max: last === null ? Infinity : last + patches };
}
