import { JSONParser, TokenType, type ParsedElementInfo } from '@streamparser/json';
import { type JsonObject, MAX_NESTING, isObject } from '../../../src/core/json.js';
import { DAMAGE, MAX_RECORD, VALUE_COST } from '../../../src/core/limits.js';
import { isPair } from '../envelopes/fields.js';
import { type EnvelopeMeta, metaOfFields } from '../envelopes/meta.js';
import { SEARCH_DEPTH, type Unwrapper } from '../envelopes/unwrapper.js';
import { STAGES_KEY, asItemOf, isListKind, isTimeline, shapeOf } from '../shape.js';

type Stack = ParsedElementInfo['stack'];

/** Keys that lead into a payload, and may come before those by which it is recognised. */
const PAYLOAD_KEY = /^(?:metadata|spec|protoPayload|timeline|tasks)$|object$/i;

/** JSON that spans lines or shares one. The elements of Lists and of envelopes' arrays are let go as they end. */
export class JsonStream {
  private readonly parser = new JSONParser({ separator: '', stringBufferSize: 64 * 1024 });
  /** The lines of the brackets that are open, outermost first. */
  private readonly brackets: number[] = [];
  /** Arrays that have proved to hold records, with what the envelopes around them say. */
  private readonly streaming = new WeakMap<object, EnvelopeMeta>();
  /** The unfinished document, and those of its parts that have ended. */
  private root: unknown;
  private readonly whole = new WeakSet<object>();
  private lastClosed = 0;
  private line = 0;
  /** What has been taken in since something was last let go. */
  private readonly held = { characters: 0, values: 0 };
  /** The limit that stopped it, if one did. */
  refusal: string | null = null;

  /** `onHanded` hears the line of each thing that is handed on. */
  constructor(
    private readonly unwrapper: Unwrapper,
    private readonly meta: EnvelopeMeta,
    private readonly onHanded: (line: number) => void,
  ) {
    this.parser.onToken = ({ token }) => {
      if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) this.brackets.push(this.line);
      // An envelope may add levels of its own. The record's are counted when it is whole.
      if (this.brackets.length > MAX_NESTING + SEARCH_DEPTH) this.refuse(DAMAGE.nestedTooDeeply);
      if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) {
        this.lastClosed = this.brackets.pop() ?? this.line;
      }
    };
    this.parser.onValue = (element) => this.ended(element);
  }

  get isOpen(): boolean {
    return this.brackets.length > 0;
  }

  /** Takes a line, or the next part of one. False if it does not continue the JSON; the stream is then spent. */
  write(text: string, line: number): boolean {
    // The break goes first, so that a line which was cut inside a string leaves the document open.
    const lineBreak = line === this.line ? '' : '\n';
    this.line = line;
    try {
      this.held.characters += text.length;
      if (this.held.characters > MAX_RECORD) this.refuse(DAMAGE.recordTooLarge);
      this.parser.write(lineBreak + text);
      return true;
    } catch {
      return false;
    }
  }

  /** Hands on the whole parts of a timeline that will never end. */
  salvage(): void {
    const { root } = this;
    if (!isObject(root) || !isTimeline(root)) return;
    const isWhole = (part: unknown): boolean => this.whole.has(part as object);
    for (const [key, part] of Object.entries(root)) {
      if (STAGES_KEY.test(key) && Array.isArray(part)) {
        if (!isWhole(part.at(-1))) part.pop();
      } else if (!isWhole(part)) Reflect.deleteProperty(root, key);
    }
    this.unwrapper.value(root, this.meta);
  }

  private refuse(why: string): never {
    this.refusal = why;
    throw new RangeError(why);
  }

  private handed(line: number): void {
    this.held.characters = 0;
    this.held.values = 0;
    this.onHanded(line);
  }

  private ended({ value, key = '', parent, stack }: ParsedElementInfo): void {
    if (++this.held.values * VALUE_COST > MAX_RECORD) this.refuse(DAMAGE.recordTooLarge);
    const depth = stack.length;
    if (depth > SEARCH_DEPTH) return;
    const nested = typeof value === 'object' && value !== null;
    const line = nested ? this.lastClosed : this.line;
    this.root = depth > 1 ? stack[1]?.value : parent;
    if (nested && depth <= 2) this.whole.add(value);

    if (!parent) {
      this.unwrapper.document(value, { ...this.meta, line });
      this.handed(line);
    } else if (Array.isArray(parent) && (nested || depth === 1) && this.handOn(value, parent, stack, line)) {
      // The hole tells the search of the whole document that this element has been dealt with.
      Reflect.deleteProperty(parent, key);
      this.handed(line);
    } else if (line !== this.brackets.at(-1)) this.unwrapper.lineMap.set(parent, key, line);
  }

  /** False if the element has to wait for what is around it. */
  private handOn(element: unknown, array: unknown[], stack: Stack, line: number): boolean {
    const item = stack.length === 2 && stack[1]?.key === 'items' ? itemOf(this.root as JsonObject, element) : null;
    const known = item || stack.length === 1 ? this.meta : this.streaming.get(array);
    if (known) {
      this.unwrapper.document(item ?? element, { ...known, line });
      return true;
    }
    if (isPair(element) || stack.some(leadsIntoPayload)) return false;
    const meta = stack.reduce((outer, { value }) => (isObject(value) ? metaOfFields(value, outer) : outer), this.meta);
    // In an array, as it is no document and has to meet the stricter test for what is nested.
    if (!this.unwrapper.value([element], { ...meta, line })) return false;
    this.streaming.set(array, meta);
    return true;
  }
}

const leadsIntoPayload = ({ key, value }: Stack[number]): boolean =>
  isObject(value) && ('kind' in value || 'apiVersion' in value || !!shapeOf(value) || PAYLOAD_KEY.test(String(key)));

/** An item with its type. Null while that is unknown: with sorted keys, a List names it after the items. */
function itemOf(list: JsonObject, item: unknown): unknown {
  if (isListKind(list.kind) && list.apiVersion) return asItemOf(list, item);
  return list.kind === undefined && isObject(item) && item.kind && item.apiVersion ? item : null;
}
