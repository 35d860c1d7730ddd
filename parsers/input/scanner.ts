import { parseJson } from './json-spans.js';
import { JsonStream } from './json-stream.js';
import { OPENS_JSON } from './lines.js';
import type { Search } from './payloads.js';
import { type Postmark, postmarkOfPrefix, unmarked } from './postmark.js';

/** Cuts one format into lines and documents, and has them searched. It is given each line in turn. */
export interface Scanner {
  scan(text: string, line: number): void;
  /** Takes some of a long line of JSON. `scan` gets its last part. */
  scanPart(text: string, line: number): void;
  /** Returns whether the input stopped in the middle of a document. */
  end(): boolean;
}

/** Log lines and JSON documents, in any mix. */
export class TextScanner implements Scanner {
  private json: JsonStream | null = null;
  /** Where the JSON last gave a payload, or else began. */
  private jsonLine = 0;
  /** Lines since then that look whole. If the JSON proves broken, they were records of their own that it swallowed. */
  private swallowed: { text: string; line: number }[] = [];
  private lineInParts = 0;

  constructor(private readonly search: Search) {}

  scan(raw: string, line: number): void {
    if (line === this.lineInParts) {
      this.feed(raw, line);
    } else {
      const text = raw.trim();
      if (text !== '' && !this.continueJson(text, line)) this.begin(raw, text, line);
    }
    if (this.json && !this.json.isOpen) this.json = null;
  }

  scanPart(text: string, line: number): void {
    if (line === this.lineInParts) this.feed(text, line);
    else if (!this.feed(text, line)) this.beginJson(text.trimStart(), unmarked(line));
    this.lineInParts = line;
  }

  end(): boolean {
    if (!this.json) return false;
    this.abandonJson('JSON that is cut short');
    return true;
  }

  private begin(raw: string, text: string, line: number): void {
    if (OPENS_JSON.test(text)) {
      if (!this.parseWhole(text, line)) this.beginJson(text, unmarked(line));
    } else if (text.endsWith(' {') && /^[^"{][^{]*\{$/.test(text) && !/ std(?:out|err) P /.test(text)) {
      // A log line that goes on as an indented document.
      this.beginJson('{', postmarkOfPrefix(text, unmarked(line)));
    } else this.search.line(raw, unmarked(line));
  }

  private parseWhole(text: string, line: number): boolean {
    const value = parseJson(text);
    if (value !== undefined) this.search.document(value, unmarked(line));
    return value !== undefined;
  }

  private beginJson(text: string, mark: Postmark): void {
    this.jsonLine = mark.line;
    this.json = new JsonStream(this.search, mark, (line) => {
      this.jsonLine = line;
      this.swallowed = [];
    });
    this.feed(text, mark.line);
  }

  private continueJson(text: string, line: number): boolean {
    if (!this.json) return false;
    if (text.startsWith('{') && text.endsWith('}')) this.swallowed.push({ text, line });
    return this.feed(text, line);
  }

  private feed(text: string, line: number): boolean {
    if (!this.json) return false;
    if (this.json.write(text, line)) return true;
    this.swallowed = this.swallowed.filter((earlier) => earlier.line < line);
    this.abandonJson('broken JSON');
    return false;
  }

  private abandonJson(why: string): void {
    this.json?.salvage();
    this.json = null;
    this.search.sink.skip(why, this.jsonLine);
    for (const { text, line } of this.swallowed.splice(0)) this.parseWhole(text, line);
  }
}
