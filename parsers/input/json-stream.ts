import { JSONParser, TokenType, type ParsedElementInfo } from '@streamparser/json';
import { isObject, type JsonObject } from '../../src/domain/json.js';
import { isListKind, isTimeline, SEARCH_DEPTH, searchValue, type Sink, type Starts } from './payloads.js';

/** JSON that spans lines or shares one. Elements of arrays and Lists are handed on, and let go, as they end. */
export class JsonStream {
  private readonly parser = new JSONParser({ separator: '' });
  private readonly starts: Starts = new WeakMap();
  /** The lines of the brackets that are open, outermost first. */
  private readonly brackets: number[] = [];
  private lastClosed = 0;
  private line = 0;
  /** The unfinished document. */
  private root: unknown;

  constructor(private readonly sink: Sink) {
    this.parser.onToken = ({ token }) => {
      if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) this.brackets.push(this.line);
      if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) {
        this.lastClosed = this.brackets.pop() ?? this.line;
      }
    };
    this.parser.onValue = (element) => this.ended(element);
  }

  get isOpen(): boolean {
    return this.brackets.length > 0;
  }

  /** False if the line does not continue the JSON; the stream is then spent. */
  write(text: string, line: number): boolean {
    this.line = line;
    try {
      // The break goes first, so that a line which was cut inside a string leaves the document open.
      this.parser.write(`\n${text}`);
      return true;
    } catch {
      return false;
    }
  }

  /** Hands on the whole parts of a timeline that will never end. */
  salvage(): void {
    if (!isObject(this.root) || !isTimeline(this.root)) return;
    const isWhole = (part: unknown): boolean => this.starts.has(part as object);
    const parts = Object.entries(this.root).filter(([, part]) => isWhole(part));
    const timeline = Array.isArray(this.root.timeline) ? this.root.timeline.filter(isWhole) : [];
    searchValue({ ...Object.fromEntries(parts), timeline }, this.line, this.sink, this.starts);
  }

  private ended({ value, key, parent, stack }: ParsedElementInfo): void {
    const depth = stack.length;
    if (depth > SEARCH_DEPTH) return;
    const nested = typeof value === 'object' && value !== null;
    if (nested) this.starts.set(value, this.lastClosed);
    this.root = depth > 1 ? stack[1]?.value : parent;

    const inArray = Array.isArray(parent);
    const list = inArray && depth === 2 && stack[1]?.key === 'items' ? listOf(value, this.root as JsonObject) : null;
    if (depth > 0 && !(inArray && depth === 1) && !list) return;
    searchValue(list ?? value, nested ? this.lastClosed : this.line, this.sink, this.starts);
    if (inArray) Reflect.deleteProperty(parent, key as number);
  }
}

/** A List of just this item. Null while its type is unknown: with sorted keys, a List names it after the items. */
function listOf(item: unknown, { kind, apiVersion }: JsonObject): JsonObject | null {
  if (isListKind(kind) && apiVersion) return { kind, apiVersion, items: [item] };
  return kind === undefined && isObject(item) && item.kind && item.apiVersion ? { kind: 'List', items: [item] } : null;
}
