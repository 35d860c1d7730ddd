import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { recordText } from '../../../parsers/input/record-text.js';
import type { FollowOptions, OnItem } from '../../../parsers/read.js';
import { InputError } from '../../core/errors.js';
import type { Frame } from '../../core/frame.js';
import { type SourceRef, refOf } from '../../core/record.js';
import type { Report } from '../../core/report.js';
import { type CheckOptions, checkWith } from '../check.js';
import { clustersIn } from './gather.js';

/** One record as masked text: a log line as written, or a document as one line of JSON. */
export interface SourceLine extends SourceRef {
  text: string;
}

export interface Histories {
  report: Report;
  /** By the id of each workload in the report. Whole: `since` and `until` narrow only the report. */
  frames: Map<string, Frame[]>;
  pathOf: (source: number) => string;
  /** Visits the records in the order of their files. Each call unpacks them all. */
  eachLine: (visit: (line: SourceLine) => void) => void;
}

/** Characters of text to a block. */
const BLOCK = 1 << 20;

/** Keeps the text of every record, since a pipe cannot be read twice and a file may have grown. Packed, it is small. */
function textKeeper(): { keep: (line: SourceLine) => void } & Pick<Histories, 'eachLine'> {
  const packed: Buffer[] = [];
  let open: SourceLine[] = [];
  let size: number = 0;
  const unpack = (block: Buffer): SourceLine[] => JSON.parse(inflateRawSync(block).toString()) as SourceLine[];
  return {
    keep(line) {
      open.push(line);
      size += line.text.length;
      if (size < BLOCK) return;
      // A copy, as zlib's own buffer is a slice of a larger one.
      packed.push(Buffer.from(deflateRawSync(JSON.stringify(open), { level: 1 })));
      open = [];
      size = 0;
    },
    eachLine(visit) {
      for (const block of packed) unpack(block).forEach(visit);
      open.forEach(visit);
    },
  };
}

/** What `check` reports of one cluster, with the frames and the source lines behind it. */
export async function histories(inputs: readonly string[], options: CheckOptions = {}): Promise<Histories> {
  const { keep, eachLine } = textKeeper();
  const replayed = await replayCluster(inputs, options, ({ record }) =>
    keep({ ...refOf(record), text: recordText(record) }),
  );
  return { ...replayed, eachLine };
}

/** The same without the source lines, which go to `onItem` as they are read. */
export async function replayCluster(
  inputs: readonly string[],
  options: CheckOptions & FollowOptions,
  onItem?: OnItem,
): Promise<Omit<Histories, 'eachLine'>> {
  const clusters = await clustersIn(inputs, options);
  if (clusters.length > 1)
    throw new InputError(
      `There are records of several clusters. Choose one with --cluster: ${clusters.filter(Boolean).join(', ')}.`,
    );
  const frames = new Map<string, Frame[]>();
  const paths = new Map<number, string>();
  const report = await checkWith(inputs, options, {
    onItem,
    onSources: (sources) => sources.forEach(({ id, path }) => paths.set(id, path)),
    onSegments: (workload, segments) =>
      frames.set(
        workload,
        segments.flatMap(({ frames }) => frames),
      ),
  });
  return {
    report,
    frames: new Map(report.workloads.map(({ id }) => [id, frames.get(id) ?? []])),
    pathOf: (source) => paths.get(source) ?? '',
  };
}
