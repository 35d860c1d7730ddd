import { MAX_RECORD, VALUE_COST } from '../../../src/core/limits.js';

const MAX_VALUES = MAX_RECORD / VALUE_COST;

/** A string, perhaps cut short, or a bracket. */
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{}]/gs;
const OPENS_JSON = /\[?\s*\{\s*"/y;

const WHOLE = new Set(['{}', '[]', '""']);

/** Where the outermost strings, objects and arrays of objects are in a text. */
export function* jsonSpans(text: string): Generator<[from: number, to: number]> {
  let depth = 0;
  let from = 0;
  for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
    if (token === '{' || token === '[') {
      OPENS_JSON.lastIndex = index;
      if (depth === 0) from = index;
      if (depth > 0 || OPENS_JSON.test(text)) depth++;
    } else if (token === '}' || token === ']') {
      if (depth > 0 && --depth === 0) yield [from, index + 1];
    } else if (depth === 0) yield [index, index + token.length];
  }
  if (depth > 0) yield [from, text.length];
}

/** Undefined unless the text is a whole object, array or string. */
export function parseJson(text: string): unknown {
  if (!WHOLE.has(text.charAt(0) + text.charAt(text.length - 1))) return undefined;
  if (text.length > MAX_VALUES && hasTooManyValues(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Counts before parsing, by when the memory would be spent. */
function hasTooManyValues(text: string): boolean {
  const lineMap = /[,[{]/g;
  let values = 0;
  while (values <= MAX_VALUES && lineMap.test(text)) values++;
  return values > MAX_VALUES;
}
