// Container runtimes split long lines. Each stream of each pod is put together again by itself.
import type { JsonObject } from '../../../src/core/json.js';
import { MAX_LINE } from '../../../src/core/limits.js';
import { unboxed } from './fields.js';
import { type EnvelopeMeta, metaOfTime } from './meta.js';

export interface PartialLine {
  text: string;
  meta: EnvelopeMeta;
  stream: unknown;
  last: boolean;
}

const CRI = /^(\d\S{19,39}) (stdout|stderr) ([PF])(?::\S*)?(?: |$)/;
const DOCKER_PIECE_BYTES = 16 * 1024;

export class PartialLines {
  private readonly unfinished = new Map<string, PartialLine>();
  private endsLines = false;

  /** The piece in a line of a CRI log. Its spaces count, so `raw` must not be trimmed. */
  ofLine(raw: string, outer: EnvelopeMeta): PartialLine | null {
    const [prefix, time = '', stream, tag] = CRI.exec(raw) ?? [];
    if (!prefix) return null;
    const text = raw.slice(prefix.length);
    return { text, meta: metaOfTime(time, outer), stream, last: tag === 'F' };
  }

  /** The piece in Docker's JSON, or in a shipper's record that passes the runtime's flag on. Null for a whole line. */
  ofFields(fields: JsonObject, meta: EnvelopeMeta): PartialLine | null {
    const text = fields.log ?? fields.message ?? unboxed(fields.MESSAGE);
    if (typeof text !== 'string') return null;
    const { stream } = fields;
    const goesOn =
      (fields._p ?? fields.logtag) === 'P' ||
      fields.CONTAINER_PARTIAL_MESSAGE === 'true' ||
      fields.partial_last === 'false' ||
      (text === fields.log && stream !== undefined && this.lacksEnding(text));
    return goesOn || this.unfinished.has(keyOf(meta, stream)) ? { text, meta, stream, last: !goesOn } : null;
  }

  /** The whole line, with the metadata of its first piece, once its last piece has come. It stops growing past the limit. */
  join(piece: PartialLine): PartialLine | null {
    const key = keyOf(piece.meta, piece.stream);
    const before = this.unfinished.get(key);
    const joined = before
      ? { ...before, text: before.text + (before.text.length > MAX_LINE ? '' : piece.text) }
      : piece;
    if (piece.last) this.unfinished.delete(key);
    else this.unfinished.set(key, joined);
    return piece.last ? joined : null;
  }

  /** Where the lines began that never ended. */
  get leftOver(): number[] {
    return [...this.unfinished.values()].map(({ meta }) => meta.line);
  }

  /** Shippers strip line breaks, so a missing one means a split only where others are kept, or at Docker's length. */
  private lacksEnding(text: string): boolean {
    const ended = text.endsWith('\n');
    this.endsLines ||= ended;
    // A character that was cut in two is replaced by a longer one.
    const excess = Buffer.byteLength(text) - DOCKER_PIECE_BYTES;
    return !ended && (this.endsLines || (excess >= 0 && excess <= 12));
  }
}

const keyOf = ({ origin }: EnvelopeMeta, stream: unknown): string =>
  `${origin} ${typeof stream === 'string' && stream}`;
