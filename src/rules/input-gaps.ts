// The part of `record-gap` that is about no one workload: inputs that were not read in full.
import { NO_CAPACITY, UNEVENTFUL } from '../core/frame.js';
import { UNKNOWN } from '../core/range.js';
import type { Source } from '../core/record.js';
import { plural } from '../core/words.js';
import { type RawFinding, cite } from './rule.js';

/** A heading or two above a log hides nothing. */
const HARMLESS_LINES = 5;
const HARMLESS_SHARE = 0.01;

/** What went past a limit, or was damaged, was a record. The rest may be anything. */
const WAS_A_RECORD = /MiB|nested|broken|damaged|cut short/;

const lostMuch = ({ skipped, skippedAt, records }: Source): boolean =>
  skipped > records * HARMLESS_SHARE &&
  (skipped > HARMLESS_LINES || skippedAt.some(({ why }) => WAS_A_RECORD.test(why)));

function gap(source: Source): RawFinding {
  const { id, lines, records, skipped, skippedAt, truncated } = source;
  const refAt = (line: number): RawFinding['began']['frame']['ref'] => ({
    source: id,
    line,
    record: Math.max(1, records),
  });
  const places = truncated ? [{ line: Math.max(1, lines), why: 'the input breaks off' }] : skippedAt;
  const controller = { name: 'unknown', versions: UNKNOWN };
  const frame = { ...UNEVENTFUL, at: null, ref: refAt(1), controller, progress: null, capacity: NO_CAPACITY };
  return {
    began: { frame, update: null },
    // By content, so that the finding keeps its id when the file is moved.
    key: [truncated ? 'cut' : 'skipped', records, skipped, source.end].join('/'),
    severity: 'warning',
    cause: 'unknown',
    message: truncated
      ? `An input is cut short after ${plural(records, 'record')}: the verdict covers only what came before.`
      : `${plural(skipped, 'line')} of an input could not be read, beside ${plural(records, 'record')} that could: the verdict may have missed something.`,
    advice: truncated
      ? 'Fetch or copy it again, in full.'
      : 'Look at the lines cited. If they are records, export them again, raw and with no limit on their length.',
    from: null,
    to: null,
    facts: { kind: truncated ? 'truncated' : 'skipped', records, skipped },
    evidence: places.map(({ line, why }) => cite('symptom', { ref: refAt(line), at: null, text: why })),
  };
}

export const inputGaps = (sources: readonly Source[]): RawFinding[] =>
  sources.filter((source) => source.role === 'records' && (source.truncated || lostMuch(source))).map(gap);
