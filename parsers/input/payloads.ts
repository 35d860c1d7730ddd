// The one place where lines and values are searched for payloads. It knows no vendor: whatever is not a payload is
// an envelope, which may say when and where, and may hold a payload in any field.
import { isObject, type JsonObject } from '../../src/domain/json.js';
import { keysOf, unboxed, unpacked } from './fields.js';
import { jsonSpans, parseJson } from './json-spans.js';
import { LINE_TOO_LONG, MAX_LINE } from './limits.js';
import type { Messages } from './messages.js';
import { type Piece, Pieces } from './pieces.js';
import { type Postmark, postmarkOfFields, postmarkOfPrefix, postmarkOfRow } from './postmark.js';
import {
  asItemOf,
  CLEAN_LINE,
  endsInMessage,
  isDeployment,
  isList,
  isLookAlike,
  isTimeline,
  REFUSALS_KEY,
  type Shape,
  shapeOf,
  STAGES_KEY,
  startOfLogLine,
} from './shape.js';
import { Starts } from './starts.js';
import { tidied } from './tidy.js';
import { rejoined, Traces } from './traces.js';

/** Is told of each payload, and of each place that has none. A reason never quotes the input, which is not masked. */
export interface Sink {
  payload(content: string | JsonObject, mark: Postmark): void;
  skip(why: string, line: number): void;
}

/** Objects, arrays, quoting and packing each count as a level. */
export const SEARCH_DEPTH = 32;

const NO_PAYLOAD = 'a document of no known kind';
const NO_LOG_LINE = 'not a log line, JSON or YAML';
const STACK_TRACE = /^(?:\t|goroutine \d+ \[|created by |\[signal |exit status \d|[\w./-]+(?:\(.*\))\s*$)/;
/** The controller's lines quote objects too, so only a review or an audit event takes the place of its log line. */
const QUOTES_REQUEST = /"(?:operation|allowed|auditID)\\*"|Admission(?:Review|Request)(?:\{|\\*")/;
const isRequest = (shape: Shape | null): boolean => shape === 'admission' || shape === 'audit-event';

/** The lines in an envelope's field. One that ends within its message goes on in the others. */
function linesOf(text: string): string | string[] {
  const lines = text.split(/\n+/);
  return endsInMessage(lines[0] ?? '') && !endsInMessage(text) ? rejoined(lines) : lines;
}

/** Searches one source. A method that returns false has found nothing, and has told the sink nothing. */
export class Search {
  readonly starts = new Starts();
  private readonly pieces = new Pieces();
  private readonly traces: Traces;
  private depth = 0;
  private inLogLine = false;
  /** A `message` in JSON that some text quotes is no log message: a logged patch has several. */
  private quotations = 0;
  private lastLogLine = '';

  constructor(readonly sink: Messages) {
    this.traces = new Traces(sink);
  }

  line(text: string, mark: Postmark): void {
    if (this.text(text, mark) || this.traces.add(text, mark) || this.sink.line(tidied(text), mark)) return;
    if (!this.lastLogLine.includes('panic') || !STACK_TRACE.test(text)) this.sink.skip(NO_LOG_LINE, mark.line);
  }

  document(value: unknown, mark: Postmark): void {
    if (!this.value(value, mark)) this.sink.skip(NO_PAYLOAD, mark.line);
  }

  value(value: unknown, mark: Postmark): boolean {
    if (this.depth >= SEARCH_DEPTH) return false;
    const bare = unboxed(value);
    this.depth++;
    let found = false;
    if (typeof bare === 'string') found = this.text(bare, mark);
    else if (Array.isArray(bare)) found = this.array(bare, mark);
    else if (isObject(bare)) found = this.object(bare, mark);
    this.depth--;
    return found;
  }

  /** Returns whether the input stopped in the middle of a split line. */
  end(): boolean {
    this.traces.end();
    this.sink.end();
    const { leftOver } = this.pieces;
    for (const line of leftOver) this.sink.skip('a split line whose end is missing', line);
    return leftOver.length > 0;
  }

  private text(raw: string, mark: Postmark): boolean {
    const clean = CLEAN_LINE.test(raw) && !raw.includes('\x1b');
    const text = clean ? raw.trim() : tidied(raw);
    // Only an envelope can hold several lines.
    if (this.depth > 0 && text.includes('\n')) return this.value(parseJson(text) ?? linesOf(text), mark);
    if (clean) return this.logLine(text, mark);
    if (shapeOf(text)) return this.roughLogLine(text, mark);

    const piece = this.pieces.ofLine(raw, mark);
    if (piece) return this.piece(piece);
    if (text.endsWith('[Truncated...]')) return this.refuse('an oversize message that EKS truncated', mark);
    const start = startOfLogLine(text);
    if (start > 0) return this.roughLogLine(text.slice(start), postmarkOfPrefix(text.slice(0, start), mark));
    const inner = unpacked(text) ?? parseJson(text);
    return inner === undefined ? this.quoted(text, mark) : this.value(inner, mark);
  }

  private roughLogLine(text: string, mark: Postmark): boolean {
    if (this.depth > 0 || !endsInMessage(text) || QUOTES_REQUEST.test(text)) return this.logLine(text, mark);
    this.traces.begin(text, mark);
    return true;
  }

  private logLine(text: string, mark: Postmark): boolean {
    if (text.includes('{') && QUOTES_REQUEST.test(text)) {
      if (this.withinLog(() => this.quoted(text, mark))) return true;
      if (/Admission(?:Review|Request)/.test(text)) return this.refuse('a review that is cut short or not JSON', mark);
    }
    this.lastLogLine = text;
    return this.deliver(text, 'log-line', mark);
  }

  /** Searches the JSON and the quoted strings in a line. What comes before the first is its prefix. */
  private quoted(text: string, outer: Postmark): boolean {
    let found = false;
    let mark: Postmark | undefined;
    this.quotations++;
    for (const [from, to] of jsonSpans(text)) {
      const span = text.slice(from, to);
      if (!span.includes('{') && !span.startsWith('"time=')) continue;
      mark ??= postmarkOfPrefix(text.slice(0, from), outer);
      if (this.value(parseJson(span), mark)) found = true;
    }
    this.quotations--;
    return found;
  }

  private piece(piece: Piece): boolean {
    const whole = this.pieces.join(piece);
    if (whole && whole.text.length > MAX_LINE) return this.refuse(LINE_TOO_LONG, whole.mark);
    if (whole?.text.trim() && !this.value(whole.text, whole.mark)) this.sink.skip(NO_LOG_LINE, whole.mark.line);
    return true;
  }

  private array(elements: unknown[], mark: Postmark): boolean {
    const row = postmarkOfRow(elements, mark);
    if (row) return elements.some((cell, index) => this.value(cell, this.at(elements, index, row)));

    // forEach passes over the holes that elements leave when they are streamed out, so those count as found.
    const missed: number[] = [];
    elements.forEach((element, index) => {
      const at = this.at(elements, index, mark);
      if (!this.value(element, at)) missed.push(at.line);
    });
    if (missed.length === elements.length) return false;
    for (const line of missed) this.sink.skip(NO_PAYLOAD, line);
    return true;
  }

  private object(object: JsonObject, mark: Postmark): boolean {
    if (isList(object) && !this.inLogLine) {
      const { items } = object;
      items.forEach((item, index) => this.document(asItemOf(object, item), this.at(items, index, mark)));
      return true;
    }
    const shape = shapeOf(object);
    if (shape === null) return isTimeline(object) ? this.timeline(object, mark) : this.envelope(object, mark);
    if (shape === 'log-entry') return this.logEntry(object, mark);
    if (this.depth > 1 && isLookAlike(object, shape)) return false;
    // A review has no time, so loggers add one beside its fields.
    return this.deliver(object, shape, shape === 'admission' ? postmarkOfFields(object, mark) : mark);
  }

  /** A webhook's entry may hold a review, and a shipper may have merged its own fields into the controller's. */
  private logEntry(entry: JsonObject, mark: Postmark): boolean {
    const holdsMore = (value: unknown): boolean =>
      typeof value === 'string' ? value.includes('{') && QUOTES_REQUEST.test(value) : typeof value === 'object';
    if (!Object.values(entry).some(holdsMore)) return this.deliver(entry, 'log-entry', mark);
    return (
      this.withinLog(() => this.fields(entry, postmarkOfFields(entry, mark))) ||
      this.deliver(entry, 'log-entry', postmarkOfFields({ ...entry, time: null }, mark))
    );
  }

  private envelope(envelope: JsonObject, outer: Postmark): boolean {
    const mark = postmarkOfFields(envelope, outer);
    const piece = this.pieces.ofFields(envelope, mark);
    if (piece) return this.piece(piece);
    if (envelope.preview === true && envelope.result)
      return this.refuse('a preview, which the final rows repeat', mark);
    if (envelope.MESSAGE === null) return this.refuse('a long message that journalctl omits without --all', mark);
    return (
      this.fields(envelope, mark) || (!this.inLogLine && this.quotations === 0 && this.sink.envelope(envelope, mark))
    );
  }

  private fields(envelope: JsonObject, mark: Postmark): boolean {
    const { bodies, others } = keysOf(envelope);
    const holds = (key: string): boolean => this.value(envelope[key], this.at(envelope, key, mark));
    return bodies.some(holds) || others.filter(holds).length > 0;
  }

  private timeline(timeline: JsonObject, mark: Postmark): boolean {
    const holds = ([key, part]: [string, unknown]): boolean => {
      const at = this.at(timeline, key, mark);
      if (REFUSALS_KEY.test(key)) return isObject(part) && this.deliver({ [key]: part }, 'timeline', at);
      return (STAGES_KEY.test(key) || isDeployment(part)) && this.value(part, at);
    };
    return Object.entries(timeline).filter(holds).length > 0;
  }

  private at(parent: object, key: string | number, mark: Postmark): Postmark {
    const line = this.starts.get(parent, key);
    return line === undefined ? mark : { ...mark, line };
  }

  private withinLog(search: () => boolean): boolean {
    const before = this.inLogLine;
    this.inLogLine = true;
    const found = search();
    this.inLogLine = before;
    return found;
  }

  private deliver(content: string | JsonObject, shape: Shape, mark: Postmark): boolean {
    if (this.inLogLine && !isRequest(shape)) return false;
    this.traces.end();
    this.sink.payload(content, mark);
    return true;
  }

  private refuse(why: string, { line }: Postmark): true {
    this.sink.skip(why, line);
    return true;
  }
}
