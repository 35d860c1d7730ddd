// The one place where lines and values are searched for payloads. It knows no vendor: whatever is not a payload is
// an envelope, which may say when and where, and may hold a payload in any field.
import { type JsonObject, isObject } from '../../../src/core/json.js';
import { DAMAGE, MAX_LINE } from '../../../src/core/limits.js';
import {
  CLEAN_LINE,
  REFUSALS_KEY,
  STAGES_KEY,
  type Shape,
  asItemOf,
  endsInMessage,
  isDeployment,
  isList,
  isLookAlike,
  isTimeline,
  shapeOf,
  startOfLogLine,
} from '../shape.js';
import { undoubled, withoutColours } from './cleaning.js';
import { keysOf, unboxed, unpacked } from './fields.js';
import { jsonSpans, parseJson } from './json-spans.js';
import { LineMap } from './line-map.js';
import type { Messages } from './messages.js';
import { type EnvelopeMeta, metaOfFields, metaOfLine, metaOfPrefix, metaOfRow } from './meta.js';
import { type PartialLine, PartialLines } from './partial-lines.js';
import { Traces, rejoined } from './traces.js';

/** Is told of each payload, and of each place that has none. A reason never quotes the input, which is not masked. */
export interface Sink {
  payload(content: string | JsonObject, meta: EnvelopeMeta): void;
  skip(why: string, line: number): void;
}

/** Objects, arrays, quoting and packing each count as a level. */
export const SEARCH_DEPTH = 32;

const SPACE = ' '.charCodeAt(0);

const NO_PAYLOAD = 'a document of no known kind';
const NO_LOG_LINE = 'not a log line, JSON or YAML';
const STACK_TRACE =
  /^(?:\t|goroutine \d+ \[|created by |\[signal |exit status \d|[\w./-]+(?:\(.*\)|\.\w+|\(\*\w+\)[\w.]+)\s*$)/;
const HAS_TRACE = /panic|\s(?:error|fatal)\s+\S+\.go:/;
/** The controller's lines quote objects too, so only a review or an audit event takes the place of its log line. */
const QUOTES_REQUEST = /"(?:operation|allowed|auditID)\\*"|Admission(?:Review|Request)(?:\{|\\*")/;
const isRequest = (shape: Shape | null): boolean => shape === 'admission' || shape === 'audit-event';

function someValue(object: JsonObject, test: (value: unknown) => boolean): boolean {
  for (const key in object) if (test(object[key])) return true;
  return false;
}

/** The lines in an envelope's field. One that ends within its message goes on in the others. */
function linesOf(text: string): string | string[] {
  const lines = text.split(/\n+/);
  return endsInMessage(lines[0] ?? '') && !endsInMessage(text) ? rejoined(lines) : lines;
}

/** Searches one source. A method that returns false has found nothing, and has told the sink nothing. */
export class Unwrapper {
  readonly lineMap = new LineMap();
  /** Set for a paste, whose text may need mending at any depth. */
  repair: (text: string) => string = (text) => text;
  private readonly partials = new PartialLines();
  private readonly traces: Traces;
  private depth = 0;
  private inLogLine = false;
  /** A `message` in JSON that some text quotes is no log message: a logged patch has several. */
  private quotations = 0;
  private lastLogLine = '';

  constructor(readonly sink: Messages) {
    this.traces = new Traces(sink);
  }

  /** Takes a line if it is just as the controller wrote it. Nearly all are, and need no search. */
  cleanLine(text: string, line: number): boolean {
    if (!CLEAN_LINE.test(text) || text.charCodeAt(text.length - 1) <= SPACE || text.includes('\x1b')) return false;
    return this.logLine(text, metaOfLine(line));
  }

  line(text: string, meta: EnvelopeMeta): void {
    if (this.text(text, meta) || this.traces.add(text, meta) || this.sink.line(this.cleaned(text), meta)) return;
    if (!HAS_TRACE.test(this.lastLogLine) || !STACK_TRACE.test(text)) this.sink.skip(NO_LOG_LINE, meta.line);
  }

  document(value: unknown, meta: EnvelopeMeta): void {
    if (!this.value(value, meta)) this.sink.skip(NO_PAYLOAD, meta.line);
  }

  value(value: unknown, meta: EnvelopeMeta): boolean {
    if (this.depth >= SEARCH_DEPTH) return false;
    const bare = unboxed(value);
    this.depth++;
    let found = false;
    if (typeof bare === 'string') found = this.text(bare, meta);
    else if (Array.isArray(bare)) found = this.array(bare, meta);
    else if (isObject(bare)) found = this.object(bare, meta);
    this.depth--;
    return found;
  }

  /** Returns whether the input stopped in the middle of a split line. */
  end(): boolean {
    this.traces.end();
    this.sink.end();
    const { leftOver } = this.partials;
    for (const line of leftOver) this.sink.skip('a split line whose end is missing', line);
    return leftOver.length > 0;
  }

  private cleaned(raw: string): string {
    return undoubled(this.repair(withoutColours(raw))).trim();
  }

  private text(raw: string, meta: EnvelopeMeta): boolean {
    const clean = CLEAN_LINE.test(raw) && !raw.includes('\x1b');
    const text = clean ? raw.trim() : this.cleaned(raw);
    // Only an envelope can hold several lines.
    if (this.depth > 0 && text.includes('\n')) return this.value(parseJson(text) ?? linesOf(text), meta);
    if (clean) return this.logLine(text, meta);
    if (shapeOf(text)) return this.roughLogLine(text, meta);

    const piece = this.partials.ofLine(raw, meta);
    if (piece) return this.piece(piece);
    if (text.endsWith('[Truncated...]')) return this.refuse('an oversize message that EKS truncated', meta);
    const start = startOfLogLine(text);
    if (start > 0) return this.roughLogLine(text.slice(start), metaOfPrefix(text.slice(0, start), meta));
    const inner = unpacked(text) ?? parseJson(text);
    return inner === undefined ? this.quoted(text, meta) : this.value(inner, meta);
  }

  private roughLogLine(text: string, meta: EnvelopeMeta): boolean {
    if (this.depth > 0 || !endsInMessage(text) || QUOTES_REQUEST.test(text)) return this.logLine(text, meta);
    this.traces.begin(text, meta);
    return true;
  }

  private logLine(text: string, meta: EnvelopeMeta): boolean {
    if (text.includes('{') && QUOTES_REQUEST.test(text)) {
      if (this.withinLog(() => this.quoted(text, meta))) return true;
      if (/Admission(?:Review|Request)/.test(text)) return this.refuse(DAMAGE.cutReview, meta);
    }
    this.lastLogLine = text;
    return this.deliver(text, 'log-line', meta);
  }

  /** Searches the JSON and the quoted strings in a line. What comes before the first is its prefix. */
  private quoted(text: string, outer: EnvelopeMeta): boolean {
    let found = false;
    let meta: EnvelopeMeta | undefined;
    this.quotations++;
    for (const [from, to] of jsonSpans(text)) {
      const span = text.slice(from, to);
      if (!span.includes('{') && !span.startsWith('"time=')) continue;
      meta ??= metaOfPrefix(text.slice(0, from), outer);
      if (this.value(parseJson(span), meta)) found = true;
    }
    this.quotations--;
    return found;
  }

  private piece(piece: PartialLine): boolean {
    const whole = this.partials.join(piece);
    if (whole && whole.text.length > MAX_LINE) return this.refuse(DAMAGE.lineTooLong, whole.meta);
    if (whole?.text.trim() && !this.value(whole.text, whole.meta)) this.sink.skip(NO_LOG_LINE, whole.meta.line);
    return true;
  }

  private array(elements: unknown[], meta: EnvelopeMeta): boolean {
    const row = metaOfRow(elements, meta);
    if (row) return elements.some((cell, index) => this.value(cell, this.at(elements, index, row)));

    // forEach passes over the holes that elements leave when they are streamed out, so those count as found.
    const missed: number[] = [];
    elements.forEach((element, index) => {
      const at = this.at(elements, index, meta);
      if (!this.value(element, at)) missed.push(at.line);
    });
    if (missed.length === elements.length) return false;
    for (const line of missed) this.sink.skip(NO_PAYLOAD, line);
    return true;
  }

  private object(object: JsonObject, meta: EnvelopeMeta): boolean {
    if (isList(object) && !this.inLogLine) {
      const { items } = object;
      items.forEach((item, index) => this.document(asItemOf(object, item), this.at(items, index, meta)));
      return true;
    }
    const shape = shapeOf(object);
    if (shape === null) return isTimeline(object) ? this.timeline(object, meta) : this.envelope(object, meta);
    if (shape === 'log-entry') return this.logEntry(object, meta);
    if (this.depth > 1 && isLookAlike(object, shape)) return false;
    // A review has no time, so loggers add one beside its fields.
    return this.deliver(object, shape, shape === 'admission' ? metaOfFields(object, meta) : meta);
  }

  /** A webhook's entry may hold a review, and a shipper may have merged its own fields into the controller's. */
  private logEntry(entry: JsonObject, meta: EnvelopeMeta): boolean {
    const holdsMore = (value: unknown): boolean =>
      typeof value === 'string' ? value.includes('{') && QUOTES_REQUEST.test(value) : typeof value === 'object';
    if (!someValue(entry, holdsMore)) return this.deliver(entry, 'log-entry', meta);
    return (
      this.withinLog(() => this.fields(entry, metaOfFields(entry, meta))) ||
      this.deliver(entry, 'log-entry', metaOfFields({ ...entry, time: null }, meta))
    );
  }

  private envelope(envelope: JsonObject, outer: EnvelopeMeta): boolean {
    const meta = metaOfFields(envelope, outer);
    const piece = this.partials.ofFields(envelope, meta);
    if (piece) return this.piece(piece);
    if (envelope.preview === true && envelope.result)
      return this.refuse('a preview, which the final rows repeat', meta);
    if (envelope.MESSAGE === null) return this.refuse('a long message that journalctl omits without --all', meta);
    return (
      this.fields(envelope, meta) || (!this.inLogLine && this.quotations === 0 && this.sink.envelope(envelope, meta))
    );
  }

  private fields(envelope: JsonObject, meta: EnvelopeMeta): boolean {
    const { bodies, others } = keysOf(envelope);
    const holds = (key: string): boolean => this.value(envelope[key], this.at(envelope, key, meta));
    return bodies.some(holds) || others.filter(holds).length > 0;
  }

  private timeline(timeline: JsonObject, meta: EnvelopeMeta): boolean {
    const holds = ([key, part]: [string, unknown]): boolean => {
      const at = this.at(timeline, key, meta);
      if (REFUSALS_KEY.test(key)) return isObject(part) && this.deliver({ [key]: part }, 'timeline', at);
      return (STAGES_KEY.test(key) || isDeployment(part)) && this.value(part, at);
    };
    return Object.entries(timeline).filter(holds).length > 0;
  }

  private at(parent: object, key: string | number, meta: EnvelopeMeta): EnvelopeMeta {
    const line = this.lineMap.get(parent, key);
    return line === undefined ? meta : { ...meta, line };
  }

  private withinLog(unwrapper: () => boolean): boolean {
    const before = this.inLogLine;
    this.inLogLine = true;
    const found = unwrapper();
    this.inLogLine = before;
    return found;
  }

  private deliver(content: string | JsonObject, shape: Shape, meta: EnvelopeMeta): boolean {
    if (this.inLogLine && !isRequest(shape)) return false;
    this.traces.end();
    this.sink.payload(content, meta);
    return true;
  }

  private refuse(why: string, { line }: EnvelopeMeta): true {
    this.sink.skip(why, line);
    return true;
  }
}
