import { isMap, isNode, isSeq, LineCounter, parseDocument } from 'yaml';
import { MAX_NESTING } from '../../../src/core/json.js';
import { DAMAGE, MAX_YAML_RECORD } from '../../../src/core/limits.js';
import { metaOfLine } from '../envelopes/meta.js';
import { SEARCH_DEPTH, type Unwrapper } from '../envelopes/unwrapper.js';
import type { Scanner } from './text.js';

const MARKER = /^(?:---|\.\.\.)(?:\s|$)/;
/** A list that grows past this is parsed in instalments. */
const INSTALMENT = 128 * 1024;
const ITEM = /^ {0,4}- /;
/** The parser is slow to find this out. */
const OPENS_TOO_MANY = new RegExp(`[[{]{${MAX_NESTING + 1}}`);

/** A stream of YAML documents. Each is parsed by itself, so a broken one costs no other. */
export class YamlScanner implements Scanner {
  private lines: string[] = [];
  private firstLine = 1;

  private length = 0;
  /** Within a top-level sequence or a List's items: the lines that lead up to them, and how each item begins. */
  private list: { head: string[]; dash: string } | null = null;

  constructor(private readonly unwrapper: Unwrapper) {}

  scan(text: string, line: number): void {
    if (MARKER.test(text)) {
      this.parse();
      this.firstLine = line;
      this.list = null;
    } else this.followList(text, line);
    this.length += text.length + 1;
    if (this.length <= MAX_YAML_RECORD) this.lines.push(text);
  }

  /** YAML has no closing bracket by which a cut would show. */
  end(): boolean {
    this.parse();
    return false;
  }

  private followList(text: string, line: number): void {
    const { list, lines } = this;
    if (!list) {
      const dash = ITEM.exec(text)?.[0];
      const opens =
        dash && (lines.at(-1) === 'items:' || lines.slice(-100).every((before) => /^(?:#|---|$)/.test(before)));
      if (opens) this.list = { head: [...lines], dash };
    } else if (/^\w/.test(text)) this.list = null;
    else if (this.length > INSTALMENT && text.startsWith(list.dash)) {
      this.parse();
      this.lines = [...list.head];
      this.firstLine = line - list.head.length;
    }
  }

  private parse(): void {
    const text = `${this.lines.splice(0).join('\n')}\n`;
    const tooLarge = this.length > MAX_YAML_RECORD;
    this.length = 0;
    if (tooLarge) return this.unwrapper.sink.skip(DAMAGE.yamlTooLarge, this.firstLine);
    if (OPENS_TOO_MANY.test(text)) return this.unwrapper.sink.skip(DAMAGE.nestedTooDeeply, this.firstLine);
    try {
      this.read(text);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.unwrapper.sink.skip(DAMAGE.nestedTooDeeply, this.firstLine);
    }
  }

  private read(text: string): void {
    const lineCounter = new LineCounter();
    // Looking for repeated keys takes quadratic time.
    const uniqueKeys = text.length < INSTALMENT;
    const document = parseDocument(text, {
      lineCounter,
      merge: true,
      uniqueKeys,
      prettyErrors: false,
      logLevel: 'error',
    });
    const lineAt = (offset = 0): number => this.firstLine + lineCounter.linePos(offset).line - 1;
    const line = lineAt(document.contents?.range[0]);

    const [error] = document.errors;
    if (error) return this.unwrapper.sink.skip(DAMAGE.brokenYaml, lineAt(error.pos[0]));
    let value: unknown;
    try {
      value = document.toJS();
    } catch {
      return this.unwrapper.sink.skip('YAML whose aliases cannot be resolved', line);
    }
    if (value === null) return;

    const { lineMap } = this.unwrapper;
    (function locate(node: unknown, part: unknown, depth: number): void {
      if (depth > SEARCH_DEPTH || (!isMap(node) && !isSeq(node)) || typeof part !== 'object' || part === null) return;
      // `node.get` searches a map from its start each time.
      const members = isMap(node) ? new Map(node.items.map(({ key, value }) => [String(key), value])) : null;
      for (const [key, child] of Object.entries(part)) {
        const childNode = members ? members.get(key) : node.get(key, true);
        if (isNode(childNode)) lineMap.set(part, key, lineAt(childNode.range?.[0]));
        locate(childNode, child, depth + 1);
      }
    })(document.contents, value, 0);
    this.unwrapper.document(value, metaOfLine(line));
  }
}
