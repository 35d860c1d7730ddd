// The one place where lines and values are searched for payloads.
import { stripVTControlCharacters } from 'node:util';
import { isObject, type JsonObject } from '../../src/domain/json.js';
import { isDeployment, shapeOf } from './shape.js';

/** Is told of each payload, and of each place that has none. A reason never quotes the input, which is not masked. */
export interface Sink {
  payload(content: string | JsonObject, line: number): void;
  skip(why: string, line: number): void;
}

/** The lines at which the outer objects and arrays of a document start. */
export type Starts = WeakMap<object, number>;

/** How deep a document is searched, and so how deep its `Starts` go: an array of Lists needs three levels. */
export const SEARCH_DEPTH = 3;

/** The log line that a line of text holds, if any. */
export function searchLine(text: string): string | null {
  const plain = text.includes('\x1b') ? stripVTControlCharacters(text).trim() : text;
  return shapeOf(plain) ? plain : null;
}

/** Finds the payloads in a document that starts at `line`. */
export function searchValue(document: unknown, line: number, sink: Sink, starts?: Starts): void {
  function search(value: unknown, outerLine: number, depth: number, list?: JsonObject): void {
    const at = starts?.get(value as object) ?? outerLine;
    if (Array.isArray(value) && depth < SEARCH_DEPTH) {
      // forEach passes over the holes that elements leave when they are streamed out.
      value.forEach((element) => search(element, at, depth + 1, list));
    } else if (!isObject(value)) {
      sink.skip('not a record', at);
    } else if (isList(value)) {
      search(value.items, at, depth + 1, value);
    } else {
      const content = list ? asItemOf(list, value) : value;
      if (shapeOf(content)) sink.payload(content, at);
      else if (isTimeline(value)) searchTimeline(value, at, depth);
      else sink.skip('a document of no known kind', at);
    }
  }

  function searchTimeline(timeline: JsonObject, at: number, depth: number): void {
    for (const [key, part] of Object.entries(timeline)) {
      if (key === 'timeline' || isDeployment(part)) search(part, at, depth + 1);
      else if (key === 'negative_cases' && isObject(part)) sink.payload({ [key]: part }, starts?.get(part) ?? at);
    }
  }

  search(document, line, 0);
}

export const isListKind = (kind: unknown): kind is string => typeof kind === 'string' && kind.endsWith('List');

/** An empty List is a record in itself: it is a fair answer from kubectl, and no wrong file. */
const isList = ({ kind, items }: JsonObject): boolean => isListKind(kind) && Array.isArray(items) && items.length > 0;

/** The API server leaves the type out of the items of a typed List. */
function asItemOf({ kind, apiVersion }: JsonObject, item: JsonObject): JsonObject {
  return isListKind(kind) && kind !== 'List' ? { apiVersion, kind: kind.slice(0, -'List'.length), ...item } : item;
}

export const isTimeline = (value: JsonObject): boolean =>
  !shapeOf(value) && (Array.isArray(value.timeline) || Object.values(value).some(isDeployment));
