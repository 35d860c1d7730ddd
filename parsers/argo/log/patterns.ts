import type { LogFact, Marker } from '../../../src/controllers/argo/log/facts.js';
import { groupBy } from '../../../src/core/collections.js';
import type { Range } from '../../../src/core/range.js';
import type { LogEntry } from './entry.js';
import { copyString } from './memory.js';

/** One kind of message, and what it says. */
export interface LogPattern {
  /** Anchored, and begins with at least four plain characters, by which it is looked up. */
  pattern: RegExp;
  /** Null if the message turns out to be damaged. */
  read: (groups: readonly string[], entry: LogEntry) => LogFact | null;
  /** The releases that write it, where that tells them apart. */
  versions?: Range;
}

export const pattern = (pattern: RegExp, read: LogPattern['read'], versions?: Range): LogPattern => ({
  pattern,
  read,
  versions,
});

/** Its lines share one fact. */
export function marker(regex: RegExp, name: Marker, versions?: Range): LogPattern {
  const fact: LogFact = { type: 'marker', marker: name };
  return pattern(regex, () => fact, versions);
}

/** A marker that keeps the pattern's first group, or what `pick` makes of it. */
export const detailed = (regex: RegExp, name: Marker, pick = copyString, versions?: Range): LogPattern =>
  pattern(regex, ([text = '']) => ({ type: 'marker', marker: name, detail: pick(text) }), versions);

/** A ReplicaSet is named `<rollout>-<hash>`. */
export const hashOf = (replicaSet = ''): string => replicaSet.slice(replicaSet.lastIndexOf('-') + 1);

export const numberOrNull = (text: string | null | undefined): number | null => (text ? Number(text) : null);

const keyAt = (text: string, at: number): number =>
  (text.charCodeAt(at) << 21) ^
  (text.charCodeAt(at + 1) << 14) ^
  (text.charCodeAt(at + 2) << 7) ^
  text.charCodeAt(at + 3);

/** Undefined for a message that says nothing of use. */
export type Matcher = (message: string, entry: LogEntry) => LogFact | null | undefined;

/** The plain text that a pattern begins with, up to the first quote: a line may hold that escaped. */
const openingOf = ({ source }: RegExp): string => /^\^((?:[\w :-](?![?*]))*)/.exec(source)?.[1] ?? '';

/** Tells by its first characters alone whether a message may be one of these, or opens with one of the `others`. */
export function openingsOf(patterns: readonly LogPattern[], others: RegExp): (text: string, at: number) => boolean {
  const openings = new Set(patterns.map(({ pattern }) => openingOf(pattern)));
  const any = new RegExp([...openings, others.source].join('|'), 'y');
  return (text, at) => {
    any.lastIndex = at;
    return any.test(text);
  };
}

export function matcher(patterns: readonly LogPattern[]): Matcher {
  const byStart = groupBy(
    patterns.map(({ pattern, read, versions }) => ({
      pattern,
      read,
      versions,
      hasGroups: pattern.source.includes('('),
    })),
    ({ pattern }) => keyAt(pattern.source, 1),
  );
  return (message, entry) => {
    for (const { pattern, read, versions, hasGroups } of byStart.get(keyAt(message, 0)) ?? []) {
      const groups = hasGroups ? pattern.exec(message)?.slice(1) : pattern.test(message) && [];
      if (!groups) continue;
      const fact = read(groups, entry);
      if (fact && versions) fact.versions ??= versions;
      return fact;
    }
    return undefined;
  };
}
