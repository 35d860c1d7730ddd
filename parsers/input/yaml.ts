import { isMap, isNode, isSeq, LineCounter, parseDocument } from 'yaml';
import { SEARCH_DEPTH, type Search } from './payloads.js';
import { unmarked } from './postmark.js';
import type { Scanner } from './scanner.js';

const MARKER = /^(?:---|\.\.\.)(?:\s|$)/;

/** A stream of YAML documents. Each is parsed by itself, so a broken one costs no other. */
export class YamlScanner implements Scanner {
  private lines: string[] = [];
  private firstLine = 1;
  private unfinished = '';

  constructor(private readonly search: Search) {}

  scan(text: string, line: number): void {
    if (MARKER.test(text)) {
      this.parse();
      this.firstLine = line;
    }
    this.lines.push(this.unfinished + text);
    this.unfinished = '';
  }

  scanPart(text: string): void {
    this.unfinished += text;
  }

  /** YAML has no closing bracket by which a cut would show. */
  end(): boolean {
    this.parse();
    return false;
  }

  private parse(): void {
    const lineCounter = new LineCounter();
    const text = `${this.lines.splice(0).join('\n')}\n`;
    const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
    const lineAt = (offset = 0): number => this.firstLine + lineCounter.linePos(offset).line - 1;
    const line = lineAt(document.contents?.range[0]);

    const [error] = document.errors;
    if (error) return this.search.sink.skip('broken YAML', lineAt(error.pos[0]));
    let value: unknown;
    try {
      value = document.toJS();
    } catch {
      return this.search.sink.skip('YAML whose aliases cannot be resolved', line);
    }
    if (value === null) return;

    const { starts } = this.search;
    (function locate(node: unknown, part: unknown, depth: number): void {
      if (depth > SEARCH_DEPTH || (!isMap(node) && !isSeq(node)) || typeof part !== 'object' || part === null) return;
      for (const [key, child] of Object.entries(part)) {
        const childNode = node.get(key, true);
        if (isNode(childNode)) starts.set(part, key, lineAt(childNode.range?.[0]));
        locate(childNode, child, depth + 1);
      }
    })(document.contents, value, 0);
    this.search.document(value, unmarked(line));
  }
}
