// Log viewers often show, and export, a line's message without its time, level and workload.
import { isObject, type JsonObject } from '../../src/domain/json.js';
import { keysOf, nameOf } from './fields.js';
import type { Sink } from './payloads.js';
import { type Postmark, postmarkOfPrefix } from './postmark.js';
import { isAside } from './shape.js';

/** What the log's decoder knows of its messages. */
export interface Vocabulary {
  knows(message: string): boolean;
  /** A log entry for each message, or why they make no log. */
  entriesOf(messages: readonly string[]): JsonObject[] | string;
}

const MAX_MESSAGES = 500_000;
const AMONG_RECORDS = 'text with no time or workload, among whole records';
const PREFIX = /^(?:\d+[:-](?=[A-Za-z])|\d{4}-\d\d-\d\d[T ][\d:.,Z+-]+\s+)/;
const ENTRY_FIELDS = [
  'level',
  'namespace',
  'rollout',
  'analysisrun',
  'metric',
  'generation',
  'resourceVersion',
  'time_ms',
  'event_reason',
  'version',
];

/** Stands before a sink. Messages alone wait for the end of the source, as any of them may name their workload. */
export class Messages implements Sink {
  private held: { text: string; mark: Postmark }[] = [];
  /** Whole records have come, so text that reads like a message is prose about them. */
  private amongRecords = false;
  private hasEntries = false;

  constructor(
    private readonly sink: Sink,
    private readonly vocabulary: Vocabulary | undefined,
  ) {}

  payload(content: string | JsonObject, mark: Postmark): void {
    if (!this.amongRecords) {
      if (!isAside(content)) this.giveUp(AMONG_RECORDS);
      else if (this.held.length > 0 && this.hold(content as string, mark)) return;
    }
    this.sink.payload(content, mark);
  }

  skip(why: string, line: number): void {
    this.sink.skip(why, line);
  }

  /** Takes a line if it is a known message, or comes after one. */
  line(text: string, mark: Postmark): boolean {
    const prefix = PREFIX.exec(text)?.[0] ?? '';
    return this.message(text.slice(prefix.length), postmarkOfPrefix(prefix, mark));
  }

  /** Takes an envelope that has a message. A shipper that parsed the line has left its fields nearby. */
  envelope(envelope: JsonObject, mark: Postmark): boolean {
    const fields = new Map<string, unknown>();
    for (const group of [envelope, envelope.attributes, envelope.fields]) {
      if (isObject(group)) for (const key in group) fields.set(nameOf(key), group[key]);
    }
    const body = keysOf(envelope).bodies.find((key) => nameOf(key) !== 'source');
    const msg = fields.get('msg') ?? (body && envelope[body]);
    if (typeof msg !== 'string') return false;

    const named = typeof (fields.get('rollout') ?? fields.get('analysisrun')) === 'string';
    if (!named && !this.hasEntries && !(fields.has('msg') && fields.has('level'))) return this.message(msg, mark);
    const entry: JsonObject = { level: 'info', msg };
    for (const name of ENTRY_FIELDS) entry[name] = fields.get(nameOf(name)) ?? entry[name];
    // What came before the first line that names a workload was about the controller itself.
    for (const { text, mark } of this.held.splice(0))
      this.sink.payload(isAside(text) ? text : { level: 'info', msg: text }, mark);
    this.hasEntries = true;
    this.payload({ ...entry, level: String(entry.level) }, mark);
    return true;
  }

  end(): void {
    if (!this.vocabulary || this.held.length === 0) return;
    const entries = this.vocabulary.entriesOf(this.held.map(({ text }) => text));
    if (typeof entries === 'string') return this.giveUp(entries);
    this.held.forEach(({ text, mark }, index) =>
      this.sink.payload(isAside(text) ? text : (entries[index] ?? {}), mark),
    );
  }

  private message(text: string, mark: Postmark): boolean {
    if (this.amongRecords || (this.held.length === 0 && !this.vocabulary?.knows(text))) return false;
    return this.hold(text, mark);
  }

  private hold(text: string, mark: Postmark): true {
    if (this.held.length < MAX_MESSAGES) this.held.push({ text, mark });
    else this.skip(`past the first ${MAX_MESSAGES} messages with no workload`, mark.line);
    return true;
  }

  private giveUp(why: string): void {
    this.amongRecords = true;
    for (const { text, mark } of this.held.splice(0)) {
      if (isAside(text)) this.sink.payload(text, mark);
      else this.skip(why, mark.line);
    }
  }
}
