// Log viewers often show, and export, a line's message without its time, level and workload.
import { type JsonObject, isObject } from '../../../src/core/json.js';
import { isKlogLine } from '../shape.js';
import { keysOf, nameOf } from './fields.js';
import { type EnvelopeMeta, metaOfPrefix } from './meta.js';
import type { Sink } from './unwrapper.js';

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
  'canary',
  'caller',
  'metric',
  'generation',
  'resourceVersion',
  'time_ms',
  'event_reason',
  'version',
];

/** Stands before a sink. Messages alone wait for the end of the source, as any of them may name their workload. */
export class Messages implements Sink {
  private held: { text: string; meta: EnvelopeMeta }[] = [];
  /** Whole records have come, so text that reads like a message is prose about them. */
  private amongRecords = false;
  private hasEntries = false;

  constructor(
    private readonly sink: Sink,
    private readonly vocabulary: Vocabulary | undefined,
  ) {}

  payload(content: string | JsonObject, meta: EnvelopeMeta): void {
    if (!this.amongRecords) {
      if (!isKlogLine(content)) this.giveUp(AMONG_RECORDS);
      else if (this.held.length > 0 && this.hold(content as string, meta)) return;
    }
    this.sink.payload(content, meta);
  }

  skip(why: string, line: number): void {
    this.sink.skip(why, line);
  }

  /** Takes a line if it is a known message, or comes after one. */
  line(text: string, meta: EnvelopeMeta): boolean {
    const prefix = PREFIX.exec(text)?.[0] ?? '';
    return this.message(text.slice(prefix.length), metaOfPrefix(prefix, meta));
  }

  /** Takes an envelope that has a message. A shipper that parsed the line has left its fields nearby. */
  envelope(envelope: JsonObject, meta: EnvelopeMeta): boolean {
    const fields = new Map<string, unknown>();
    for (const group of [envelope, envelope.attributes, envelope.fields]) {
      if (isObject(group)) for (const key in group) fields.set(nameOf(key), group[key]);
    }
    const body = keysOf(envelope).bodies.find((key) => nameOf(key) !== 'source');
    const msg = fields.get('msg') ?? (body && envelope[body]);
    if (typeof msg !== 'string') return false;

    const named = typeof (fields.get('rollout') ?? fields.get('analysisrun') ?? fields.get('canary')) === 'string';
    if (!named && !this.hasEntries && !(fields.has('msg') && fields.has('level'))) return this.message(msg, meta);
    const entry: JsonObject = { level: 'info', msg };
    for (const name of ENTRY_FIELDS) entry[name] = fields.get(nameOf(name)) ?? entry[name];
    // What came before the first line that names a workload was about the controller itself.
    for (const { text, meta } of this.held.splice(0))
      this.sink.payload(isKlogLine(text) ? text : { level: 'info', msg: text }, meta);
    this.hasEntries = true;
    this.payload({ ...entry, level: String(entry.level) }, meta);
    return true;
  }

  end(): void {
    if (!this.vocabulary || this.held.length === 0) return;
    const entries = this.vocabulary.entriesOf(this.held.map(({ text }) => text));
    if (typeof entries === 'string') return this.giveUp(entries);
    this.held.forEach(({ text, meta }, index) =>
      this.sink.payload(isKlogLine(text) ? text : (entries[index] ?? {}), meta),
    );
  }

  private message(text: string, meta: EnvelopeMeta): boolean {
    if (this.amongRecords || (this.held.length === 0 && !this.vocabulary?.knows(text))) return false;
    return this.hold(text, meta);
  }

  private hold(text: string, meta: EnvelopeMeta): true {
    if (this.held.length < MAX_MESSAGES) this.held.push({ text, meta });
    else this.skip(`past the first ${MAX_MESSAGES} messages with no workload`, meta.line);
    return true;
  }

  private giveUp(why: string): void {
    this.amongRecords = true;
    for (const { text, meta } of this.held.splice(0)) {
      if (isKlogLine(text)) this.sink.payload(text, meta);
      else this.skip(why, meta.line);
    }
  }
}
