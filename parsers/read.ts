import { stat } from 'node:fs/promises';
import { sum } from '../src/core/collections.js';
import type { Decoded, Observation } from '../src/core/observation.js';
import type { InputRecord, Source } from '../src/core/record.js';
import { later } from '../src/core/time.js';
import { VOCABULARY, decodeBatch } from './decode.js';
import { STDIN, UnusableInput, filesIn } from './input/files.js';
import { printoutIn } from './input/printouts.js';
import { refuseNewerRecording } from './input/recording-format.js';
import { newSource, readRecords, skip } from './input/records.js';
import { LogIdentity, refuseContainer, refuseDocument } from './input/wrong-files.js';

/** Reading counts bytes, and replaying counts workloads. A pipe has no total. */
export interface Progress {
  stage: 'reading' | 'replaying';
  done: number;
  total: number | null;
}

export interface ReadOptions {
  /** Manifests, or folders of them. */
  spec?: readonly string[];
  /** The zone of envelopes' times that name none: an IANA name or an offset. UTC by default. */
  timeZone?: string;
  /** Is told what was passed over, and what looks like the wrong file. */
  onNotice?: (notice: string) => void;
  onProgress?: (progress: Progress) => void;
}

/** For an input that is still being written. */
export interface FollowOptions {
  follow?: { stop: AbortSignal; onBatch: (batch: Batch) => void };
}

/** A record that was understood and bears on rollouts. Chatter in a log has no observations. */
export interface Item {
  record: InputRecord;
  observations: Observation[];
}

export type OnItem = (item: Item) => void;

/** Some records of one source. Its account is complete once `last` is set. */
export interface Batch {
  source: Source;
  items: Item[];
  last: boolean;
}

/** Reads the inputs, then the manifests. Files in a folder that give nothing are passed over; named ones are errors. */
export async function* readInputs(
  inputs: readonly string[],
  options: ReadOptions & FollowOptions,
): AsyncGenerator<Batch> {
  const total = options.onProgress ? await sizeOf([...inputs, ...(options.spec ?? [])]) : null;
  let id = 0;
  let done = 0;
  const roles = ['records', 'spec'] as const;
  // What is followed has no end to wait for.
  for (const role of options.follow ? roles.toReversed() : roles) {
    for (const input of role === 'spec' ? (options.spec ?? []) : inputs) {
      const folder = await filesIn(input);
      const firstId = id;
      if (folder && options.follow && role === 'records')
        throw new UnusableInput(input, 'is a folder', '--follow takes one file, or - for a pipe');
      for (const path of folder ?? [input]) {
        const source = newSource(id, path, role);
        const onRead = (): void =>
          options.onProgress?.({ stage: 'reading', done: done + (source.bytesRead ?? 0), total });
        try {
          if (folder) refuseDocument(path);
          yield* readSource(source, onRead, options);
          id++;
        } catch (error) {
          if (!folder || source.records > 0 || !(error instanceof UnusableInput)) throw error;
          options.onNotice?.(`Passed over ${path}, which ${error.problem}${error.wayOut ? `; ${error.wayOut}` : ''}.`);
        }
        done += source.bytesRead ?? 0;
      }
      if (id === firstId) throw new UnusableInput(input, 'is a folder with no file of a known kind');
    }
  }
}

/** Null if any input is a pipe. */
async function sizeOf(inputs: readonly string[]): Promise<number | null> {
  if (inputs.includes(STDIN)) return null;
  const paths = (await Promise.all(inputs.map(async (input) => (await filesIn(input)) ?? [input]))).flat();
  const files = await Promise.all(paths.map((path) => stat(path).catch(() => null)));
  return files.some((file) => file && !file.isFile()) ? null : sum(files, (file) => file?.size ?? 0);
}

/** Yields nothing unless some record is understood. */
async function* readSource(
  source: Source,
  onRead: () => void,
  options: ReadOptions & FollowOptions,
): AsyncGenerator<Batch> {
  refuseContainer(source.path);
  const identity = new LogIdentity();
  let head: readonly string[] = [];
  const onGuessedZone = (line: number): void =>
    options.onNotice?.(`${source.path}:${line}: times with no zone were read as UTC; --time-zone names another.`);
  for await (const records of readRecords(source, {
    vocabulary: VOCABULARY,
    timeZone: options.timeZone,
    follow: source.role === 'records' ? options.follow?.stop : undefined,
    onGuessedZone,
    onHead(lines) {
      head = lines;
    },
  })) {
    const items = understood(records, await decodeBatch(records, source.role), source);
    identity.see(items);
    onRead();
    if (items.length === 0) continue;
    const batch = { source, items, last: false };
    options.follow?.onBatch(batch);
    yield batch;
  }
  const printout = source.skipped > 0 || !identity.namesWorkload ? printoutIn(head) : null;
  if (source.records === 0) {
    throw new UnusableInput(
      source.path,
      printout ? `looks like ${printout.what}, which is not read` : whyNothing(source),
      printout?.wayOut,
    );
  }
  const doubt = printout ? `holds ${printout.what}, which is not read; ${printout.wayOut}` : identity.doubt;
  if (doubt) options.onNotice?.(`${source.path === STDIN ? 'Standard input' : source.path} ${doubt}.`);
  yield { source, items: [], last: true };
}

/** Enters each record in its source's account. */
function understood(records: readonly InputRecord[], results: readonly Decoded[], source: Source): Item[] {
  const items: Item[] = [];
  results.forEach((decoded, index) => {
    const record = records[index] as InputRecord;
    refuseNewerRecording(record, source.path);
    if (Array.isArray(decoded)) {
      items.push({ record, observations: decoded });
      for (const { at } of decoded) if (at !== source.end) source.end = later(source.end, at);
    } else if (decoded === 'unrelated') source.unrelated++;
    else return skip(source, decoded.skipped, record.line);
    source.records++;
  });
  return items;
}

function whyNothing({ truncated, skippedAt: [first] }: Source): string {
  if (truncated) return 'breaks off before its first record ends';
  return first ? `holds no record of a known kind (line ${first.line}: ${first.why})` : 'is empty';
}
