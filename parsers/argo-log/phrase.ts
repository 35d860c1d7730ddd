import type { LogFact, Sign } from '../../src/domain/argo-log.js';
import { groupBy } from '../../src/domain/collections.js';
import type { Range } from '../../src/domain/range.js';
import type { Entry } from './entry.js';

/** One kind of message, and what it says. */
export interface Phrase {
  /** Anchored, and begins with at least four plain characters, by which it is looked up. */
  pattern: RegExp;
  /** Null if the message turns out to be damaged. */
  read(groups: readonly string[], entry: Entry): LogFact | null;
  /** The releases that write it, where that tells them apart. */
  versions?: Range;
}

export const phrase = (pattern: RegExp, read: Phrase['read'], versions?: Range): Phrase => ({
  pattern,
  read,
  versions,
});

/** Most lines are signs, and all lines of one sign share its fact. */
export function sign(pattern: RegExp, name: Sign, versions?: Range): Phrase {
  const fact: LogFact = Object.freeze({ type: 'sign', sign: name, versions });
  return phrase(pattern, () => fact, versions);
}

/** A ReplicaSet is named `<rollout>-<hash>`. */
export const hashOf = (replicaSet = ''): string => replicaSet.slice(replicaSet.lastIndexOf('-') + 1);

export const numberOrNull = (text: string | null | undefined): number | null => (text ? Number(text) : null);

const keyAt = (text: string, at: number): number =>
  (text.charCodeAt(at) << 21) ^
  (text.charCodeAt(at + 1) << 14) ^
  (text.charCodeAt(at + 2) << 7) ^
  text.charCodeAt(at + 3);

export interface Phrasebook {
  /** Undefined for a message that says nothing of use. */
  read: (message: string, entry: Entry) => LogFact | null | undefined;
}

/** The plain text that a pattern begins with, up to the first quote: a line may hold that escaped. */
const openingOf = ({ source }: RegExp): string => /^\^((?:[\w :-](?![?*]))*)/.exec(source)?.[1] ?? '';

/** Tells by its first characters alone whether a message may be one of these, or opens with one of the `others`. */
export function openingsOf(phrases: readonly Phrase[], others: RegExp): (text: string, at: number) => boolean {
  const openings = new Set(phrases.map(({ pattern }) => openingOf(pattern)));
  const any = new RegExp([...openings, others.source].join('|'), 'y');
  return (text, at) => {
    any.lastIndex = at;
    return any.test(text);
  };
}

export function phrasebook(phrases: readonly Phrase[]): Phrasebook {
  const byStart = groupBy(phrases, ({ pattern }) => keyAt(pattern.source, 1));
  return {
    read(message, entry) {
      for (const known of byStart.get(keyAt(message, 0)) ?? []) {
        const match = known.pattern.exec(message);
        if (!match) continue;
        const fact = known.read(match.slice(1), entry);
        if (fact && known.versions) fact.versions ??= known.versions;
        return fact;
      }
      return undefined;
    },
  };
}
