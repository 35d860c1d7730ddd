import { JsonStream } from './json-stream.js';
import { searchLine, searchValue, type Sink } from './payloads.js';

/** Reads one format. It is given each line in turn. */
export interface Scanner {
  scan(text: string, line: number): void;
  /** Returns whether the input stopped in the middle of a document. */
  end(): boolean;
}

const OPENS_JSON = /^(?:\{|\[\s*(?:[[\]{]|$))/;
const STACK_TRACE = /^(?:\t|goroutine \d+ \[|created by |\[signal |exit status \d|[\w./-]+(?:\(.*\))\s*$)/;

/** Log lines and JSON documents, in any mix. */
export class TextScanner implements Scanner {
  private json: JsonStream | null = null;
  /** Where the JSON last gave a payload, or else began. */
  private jsonLine = 0;
  /** Lines since then that look whole. If the JSON proves broken, they were records of their own that it swallowed. */
  private swallowed: { text: string; line: number }[] = [];
  private lastLogLine = '';

  constructor(private readonly sink: Sink) {}

  scan(raw: string, line: number): void {
    const text = raw.trim();
    if (text === '' || this.continueJson(text, line)) return;
    if (OPENS_JSON.test(text)) {
      if (!this.parseWhole(text, line)) this.beginJson(text, line);
      return;
    }
    const logLine = searchLine(text);
    if (logLine !== null) {
      this.lastLogLine = logLine;
      this.sink.payload(logLine, line);
    } else if (!(STACK_TRACE.test(raw) && this.lastLogLine.includes('panic'))) {
      this.sink.skip('not a log line, JSON or YAML', line);
    }
  }

  end(): boolean {
    if (!this.json) return false;
    this.abandonJson('JSON that is cut short');
    return true;
  }

  private parseWhole(text: string, line: number): boolean {
    if (!text.endsWith('}') && !text.endsWith(']')) return false;
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      return false;
    }
    searchValue(value, line, this.sink);
    return true;
  }

  private beginJson(text: string, line: number): void {
    this.jsonLine = line;
    this.json = new JsonStream({
      payload: (content, at) => {
        this.jsonLine = at;
        this.swallowed = [];
        this.sink.payload(content, at);
      },
      skip: (why, at) => {
        this.swallowed = [];
        this.sink.skip(why, at);
      },
    });
    this.feed(this.json, text, line);
  }

  private continueJson(text: string, line: number): boolean {
    if (!this.json) return false;
    if (text.startsWith('{') && text.endsWith('}')) this.swallowed.push({ text, line });
    return this.feed(this.json, text, line);
  }

  private feed(json: JsonStream, text: string, line: number): boolean {
    if (json.write(text, line)) {
      if (!json.isOpen) this.json = null;
      return true;
    }
    this.swallowed = this.swallowed.filter((earlier) => earlier.line < line);
    this.abandonJson('broken JSON');
    return false;
  }

  private abandonJson(why: string): void {
    this.json?.salvage();
    this.json = null;
    this.sink.skip(why, this.jsonLine);
    for (const { text, line } of this.swallowed.splice(0)) this.parseWhole(text, line);
  }
}
