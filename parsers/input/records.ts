import { MAX_NESTING } from '../../src/core/json.js';
import { DAMAGE } from '../../src/core/limits.js';
import type { InputRecord, Source } from '../../src/core/record.js';
import { Messages, type Vocabulary } from './envelopes/messages.js';
import { timestamper } from './envelopes/timestamps.js';
import { type Sink, Unwrapper } from './envelopes/unwrapper.js';
import { mask } from './mask.js';
import { scan } from './scan.js';

const PLACES_KEPT = 5;

export interface ScanOptions {
  /** Lets messages be recognised that have lost the rest of their lines. */
  vocabulary?: Vocabulary;
  timeZone?: string;
  /** Hears the first line, if any, whose time was taken as UTC for want of a zone. */
  onGuessedZone?: (line: number) => void;
  /** Is shown the first lines, which are not masked. */
  onHead?: (head: readonly string[]) => void;
  /** The source is still being written, and is read until this signal. */
  follow?: AbortSignal;
}

export const newSource = (id: number, path: string, role: Source['role']): Source => ({
  id,
  path,
  role,
  lines: 0,
  records: 0,
  skipped: 0,
  skippedAt: [],
  unrelated: 0,
  truncated: false,
  end: null,
});

/** Counts something that was not understood. Decoders report later than scanners, hence the sorting. */
export function skip(source: Source, why: string, line: number): void {
  source.skipped++;
  if (line >= (source.skippedAt[PLACES_KEPT - 1]?.line ?? Infinity)) return;
  source.skippedAt = [...source.skippedAt, { line, why }].sort((a, b) => a.line - b.line).slice(0, PLACES_KEPT);
}

/** The masked records of a source, in batches. Keeps its account of lines, of what is skipped and of a cut. */
export async function* readRecords(source: Source, options: ScanOptions = {}): AsyncGenerator<InputRecord[]> {
  const records: InputRecord[] = [];
  let count = 0;
  const timeFor = timestamper(options.timeZone, (line) => options.onGuessedZone?.(line));
  const sink: Sink = {
    payload(found, meta) {
      const { line, origin } = meta;

      try {
        const content = mask(found, MAX_NESTING);
        records.push({ source: source.id, line, record: ++count, content, time: timeFor(content, meta), origin });
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        skip(source, DAMAGE.nestedTooDeeply, line);
      }
    },
    skip: (why, line) => skip(source, why, line),
  };

  const unwrapper = new Unwrapper(new Messages(sink, options.vocabulary));
  yield* scan(source, unwrapper, () => records.splice(0), options);
}
