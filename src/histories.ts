import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { recordText } from '../parsers/input/record-text.js';
import { type CheckOptions, checkWith } from './check.js';
import { type Source, type SourceRef, refOf } from './domain/record.js';
import type { Report } from './domain/report.js';
import type { Moment } from './domain/segment.js';

/** One record as masked text: a log line as written, or a document as one line of JSON. */
export interface SourceLine extends SourceRef {
  text: string;
}

export interface Histories {
  report: Report;
  /** By the id of each workload in the report. Whole: `since` and `until` narrow only the report. */
  moments: Map<string, Moment[]>;
  pathOf: (source: number) => string;
  /** The records that `wanted` chooses, in the order of their files. Each call is one pass over them all. */
  linesWhere: (wanted: (ref: SourceRef) => boolean) => SourceLine[];
}

/** Characters of text to a block. */
const BLOCK = 1 << 20;

/** Keeps the text of every record, since a pipe cannot be read twice and a file may have grown. Packed, it is small. */
function textKeeper(): { keep: (line: SourceLine) => void; linesWhere: Histories['linesWhere'] } {
  const packed: Buffer[] = [];
  let [open, size]: [SourceLine[], number] = [[], 0];
  const unpack = (block: Buffer): SourceLine[] => JSON.parse(inflateRawSync(block).toString()) as SourceLine[];
  return {
    keep(line) {
      open.push(line);
      if ((size += line.text.length) < BLOCK) return;
      // A copy, as zlib's own buffer is a slice of a larger one.
      packed.push(Buffer.from(deflateRawSync(JSON.stringify(open), { level: 1 })));
      [open, size] = [[], 0];
    },
    linesWhere: (wanted) => [...packed.flatMap((block) => unpack(block).filter(wanted)), ...open.filter(wanted)],
  };
}

/** What `check` reports, with the frames and the source lines behind it. */
export async function histories(inputs: readonly string[], options: CheckOptions = {}): Promise<Histories> {
  const { keep, linesWhere } = textKeeper();
  const replayed = new Map<string, Moment[]>();
  let sources: readonly Source[] = [];
  const report = await checkWith(inputs, options, {
    onItem: ({ record }) => keep({ ...refOf(record), text: recordText(record) }),
    onSources: (all) => (sources = all),
    onMoments: (workload, moments) => replayed.set(workload, moments),
  });
  const paths = new Map(sources.map(({ id, path }) => [id, path]));
  return {
    report,
    moments: new Map(report.workloads.map(({ id }) => [id, replayed.get(id) ?? []])),
    pathOf: (source) => paths.get(source) ?? '',
    linesWhere,
  };
}
