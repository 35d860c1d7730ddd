// Flagger's messages without the rest of their lines, as people paste them.
import type { JsonObject } from '../../src/core/json.js';
import type { Vocabulary } from '../input/envelopes/messages.js';
import { readKnown } from './messages.js';

const SYNCED = /^Synced ([a-z\d-]+)\/([a-z\d.-]+)$/;

/** What was cut out of a JSON line keeps its quotes, and may end in the next field. */
function unquoted(text: string): { message: string; canary: string | null } {
  const [, inner = text] = /^(?:"?msg": ?)?"((?:[^"\\]|\\.)*)/s.exec(text) ?? [];
  const [, canary = null] = /"canary": ?"([a-z\d.-]+)/.exec(text) ?? [];
  return { message: inner.replaceAll('\\"', '"'), canary };
}

function entriesOf(texts: readonly string[]): JsonObject[] | string {
  const read = texts.map((text) => {
    const { message, canary } = unquoted(text);
    const known = readKnown(message);
    const [, namespace, name] = SYNCED.exec(message) ?? [];
    return {
      message,
      isKnown: known !== null,
      canary: canary ?? known?.canary ?? (name && `${name}.${namespace}`),
      target: known?.target,
    };
  });
  const named = new Set(read.flatMap(({ canary }) => canary ?? []));
  const [only, other] = named.size ? named : new Set(read.flatMap(({ target }) => target ?? []));
  if (other) return 'messages of several Canaries, without the field that tells them apart';
  return read.map(({ message, isKnown }) => ({
    level: 'info',
    msg: isKnown || /^[\w ]+ \S+\.\S+ /.test(message) ? message : '',
    canary: only ?? '(unknown).(unknown)',
  }));
}

export const FLAGGER_VOCABULARY: Vocabulary = {
  knows: (text) => SYNCED.test(text) || readKnown(unquoted(text).message) !== null,
  entriesOf,
};
