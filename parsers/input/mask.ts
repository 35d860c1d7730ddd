// What may be a credential becomes a digest: a change still shows, and the value does not.
import { type JsonObject, nestsTooDeeply } from '../../src/core/json.js';
import { NAMED_KEYS, maskByName, maskElementByName, maskMemberByName } from './masking/names.js';
import { POSITION_KEYS, maskByPosition, maskMemberByPosition } from './masking/positions.js';

/**
 * Masking twice is masking once. A document is changed in place. One that nests more than `room` deep is a RangeError.
 *
 * Older databases and recordings were masked by name alone. That pass comes first, and a new rule never goes into it,
 * so that masking their records again gives the text that their originals give.
 */
export function mask(content: string | JsonObject, room = Infinity): string | JsonObject {
  if (typeof content === 'string') return maskByPosition(maskByName(content));
  search(content, room);
  return content;
}

/** Neither pass changes anything but what is under these keys, a `value`, a flag in a list, and such text. */
const KEYS = new Set([...NAMED_KEYS, ...POSITION_KEYS]);
const STRUCTURED = /[{[]|\/\//;

/** Little of a document needs masking, so one walk finds those parts, and only they go through both passes. */
function search(value: unknown, room: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (room === 0) refuseNesting(value, room);
  if (Array.isArray(value)) searchList(value, room - 1);
  else searchObject(value as JsonObject, room - 1);
}

function searchObject(object: JsonObject, room: number): void {
  // The members beside a `value` tell what it is.
  if (object.value !== undefined) {
    refuseNesting(object, room + 1);
    maskByPosition(maskByName(object));
    return;
  }
  for (const key in object) {
    const member = object[key];
    if (KEYS.has(key) || (typeof member === 'string' && STRUCTURED.test(member))) {
      refuseNesting(member, room);
      maskMemberByName(object, key);
      maskMemberByPosition(object, key);
    } else if (typeof member === 'object') search(member, room);
  }
}

function searchList(list: unknown[], room: number): void {
  for (let i = 0; i < list.length; i++) {
    const element = list[i];
    if (typeof element !== 'string') search(element, room);
    else if (element.startsWith('-') || STRUCTURED.test(element)) list[i] = maskByPosition(maskElementByName(element));
  }
}

function refuseNesting(value: unknown, room: number): void {
  if (nestsTooDeeply(value, room)) throw new RangeError('The document is nested too deeply.');
}
