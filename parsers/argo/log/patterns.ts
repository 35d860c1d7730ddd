import type { LogFact, Marker } from '../../../src/controllers/argo/log/facts.js';
import { groupBy } from '../../../src/core/collections.js';
import type { Range } from '../../../src/core/range.js';
import type { LogEntry } from './entry.js';
import { copyString, memoizeBounded } from './memory.js';

/** One kind of message, and what it says. */
export interface LogPattern {
  /** Anchored, and begins with at least four plain characters, by which it is looked up. */
  pattern: RegExp;
  /** Null if the message turns out to be damaged. Only a reader that declares `entry` may look at the fields. */
  read(groups: readonly string[], entry: LogEntry): LogFact | null;
  /** The releases that write it, where that tells them apart. */
  versions?: Range;
}

export const pattern = (pattern: RegExp, read: LogPattern['read'], versions?: Range): LogPattern => ({
  pattern,
  read,
  versions,
});

export const marker = (regex: RegExp, name: Marker, versions?: Range): LogPattern =>
  pattern(regex, () => ({ type: 'marker', marker: name }), versions);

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

export interface Matcher {
  /** Undefined for a message that says nothing of use. */
  read: (message: string, entry: LogEntry) => LogFact | null | undefined;
}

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

/** Longer messages hold a patch, an error or a clock, and seldom come twice. */
const LONGEST_REMEMBERED = 120;

type Reader = (entry: LogEntry) => LogFact | null | undefined;

/** Sync after sync says the same, so a message is matched once, and its lines share their fact. */
export function matcher(patterns: readonly LogPattern[]): Matcher {
  const byStart = groupBy(patterns, ({ pattern }) => keyAt(pattern.source, 1));

  function readerOf(message: string): Reader {
    for (const known of byStart.get(keyAt(message, 0)) ?? []) {
      const groups = known.pattern.exec(message)?.slice(1);
      if (!groups) continue;
      const read: Reader = (entry) => {
        const fact = known.read(groups, entry);
        if (fact && known.versions) fact.versions ??= known.versions;
        return fact;
      };
      if (known.read.length > 1) return read;
      const shared = read({ message, field: () => null });
      return () => shared;
    }
    return () => undefined;
  }

  const remembered = memoizeBounded(readerOf);
  return { read: (message, entry) => (message.length > LONGEST_REMEMBERED ? readerOf : remembered)(message)(entry) };
}
