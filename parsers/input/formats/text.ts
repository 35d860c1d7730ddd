import { DAMAGE } from '../../../src/core/limits.js';
import { parseJson } from '../envelopes/json-spans.js';
import { type EnvelopeMeta, metaOfLine, metaOfPrefix } from '../envelopes/meta.js';
import type { Unwrapper } from '../envelopes/unwrapper.js';
import { OPENS_JSON } from '../lines.js';
import { JsonStream } from './json-stream.js';

/** Cuts one format into lines and documents, and has them searched. It is given each line in turn. */
export interface Scanner {
  scan(text: string, line: number): void;
  /** Takes some of a long line of JSON. `scan` gets its last part. Without it, the parts are joined. */
  scanPart?(text: string, line: number): void;
  /** Returns whether the input stopped in the middle of a document. */
  end(): boolean;
}

const LONGEST_PREFIX = 1000;

/** Whether a line ends with the bracket that opens an indented document, after a prefix or a logger's words. */
const opensDocument = (text: string): boolean =>
  (text.endsWith('{') || text.endsWith('[')) &&
  text.length < LONGEST_PREFIX &&
  /[\s:>-].$/.test(text) &&
  !/^["{]|\{\s*\\?"|": ?.$| std(?:out|err) P | msg="/.test(text);

/** Matches the prefixes that differ from this one in their numbers alone. grep marks context with a dash. */
const prefixesLike = (prefix: string): RegExp =>
  new RegExp(
    `^${prefix.replace(/\d+|\s+|\W/g, (part) => {
      if (/\d/.test(part)) return '\\d+';
      if (/\s/.test(part)) return '\\s+';
      return /[:-]/.test(part) ? '[:-]' : `\\${part}`;
    })}`,
  );

/** The prefix of a document's second line, if its first has one like it. */
function marginOf(first: string, second: string): RegExp | null {
  const prefix = second.slice(0, Math.max(0, second.slice(0, LONGEST_PREFIX).search(/"[^"]*":|\{$/))).trimEnd();
  const margin = prefixesLike(prefix);
  return prefix && margin.test(first) ? margin : null;
}

/** Log lines and JSON documents, in any mix. */
export class TextScanner implements Scanner {
  private json: JsonStream | null = null;
  /** Where the JSON last gave a payload, or else began. */
  private jsonLine = 0;
  /** Lines since then that look whole. If the JSON proves broken, they were records of their own that it swallowed. */
  private swallowed: { text: string; line: number }[] = [];
  private lineInParts = 0;
  /** The first line of JSON that began after a prefix, until the second shows whether each line has one. */
  private opening: string | null = null;
  private margin: RegExp | null = null;

  constructor(private readonly unwrapper: Unwrapper) {}

  scan(raw: string, line: number): void {
    if (line === this.lineInParts) {
      this.feed(raw, line);
    } else if (this.json || !this.unwrapper.cleanLine(raw, line)) {
      const text = raw.trim();
      if (text !== '' && !this.continueJson(text, line)) this.begin(raw, text, line);
    }
    if (this.json && !this.json.isOpen) this.json = null;
  }

  scanPart(text: string, line: number): void {
    if (line === this.lineInParts) this.feed(text, line);
    else if (!this.feed(text, line)) this.beginJson(text.trimStart(), metaOfLine(line));
    this.lineInParts = line;
  }

  end(): boolean {
    if (!this.json) return false;
    this.abandonJson(DAMAGE.cutJson);
    return true;
  }

  private begin(raw: string, text: string, line: number): void {
    if (OPENS_JSON.test(text)) {
      if (!this.parseWhole(text, line)) this.beginJson(text, metaOfLine(line));
    } else if (opensDocument(text)) {
      this.beginJson(text.slice(-1), metaOfPrefix(text.slice(0, -1), metaOfLine(line)));
      this.opening = text;
    } else this.unwrapper.line(raw, metaOfLine(line));
  }

  private parseWhole(text: string, line: number): boolean {
    // An element that was copied out of an array keeps its comma.
    const value = parseJson(text.endsWith(',') ? text.slice(0, -1) : text);
    if (value !== undefined) this.unwrapper.document(value, metaOfLine(line));
    return value !== undefined;
  }

  private beginJson(text: string, meta: EnvelopeMeta): void {
    this.jsonLine = meta.line;
    this.opening = null;
    this.margin = null;
    this.json = new JsonStream(this.unwrapper, meta, (line) => {
      this.jsonLine = line;
      this.swallowed = [];
    });
    this.feed(text, meta.line);
  }

  private continueJson(prefixed: string, line: number): boolean {
    if (!this.json) return false;
    if (this.opening !== null) this.margin = marginOf(this.opening, prefixed);
    this.opening = null;
    const text = this.margin ? prefixed.replace(this.margin, '').trimStart() : prefixed;
    if (text.startsWith('{') && text.endsWith('}')) this.swallowed.push({ text, line });
    return this.feed(text, line);
  }

  private feed(text: string, line: number): boolean {
    if (!this.json) return false;
    if (this.json.write(text, line)) return true;
    this.swallowed = this.swallowed.filter((earlier) => earlier.line < line);
    this.abandonJson(this.json.refusal ?? DAMAGE.brokenJson);
    return false;
  }

  private abandonJson(why: string): void {
    this.json?.salvage();
    this.json = null;
    this.unwrapper.sink.skip(why, this.jsonLine);
    for (const { text, line } of this.swallowed.splice(0)) this.parseWhole(text, line);
  }
}
