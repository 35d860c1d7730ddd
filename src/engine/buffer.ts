import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { flatten, sum } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { History } from '../core/history.js';
import { textOf } from '../core/json.js';
import type { Fact, Observation } from '../core/observation.js';
import { END_OF_TIME, type Instant, compareTimes, wholeSecond } from '../core/time.js';
import {
  type ObservationColumns,
  append,
  earliestIn,
  emptyColumns,
  packed,
  toObservations,
  unpacked,
} from './columns.js';

const HEAP = getHeapStatistics().heap_size_limit;

/** Node has a small heap in a small container. */
const DEFAULT_BUDGET = Math.min(64 * 2 ** 20, HEAP / 8);

/** Weighing a fact costs more than decoding it, so one in this many stands for the rest. A prime, as logs are periodic. */
const SAMPLE = 127;

/** The most observations that are written or read back at once. */
const CHUNK = 20_000;

interface Chunk {
  /** Null once they are on disk. */
  held: ObservationColumns | null;
  position: number;
  length: number;
  /** The earliest time in it. */
  from: Instant | null;
}

interface Bucket {
  chunks: Chunk[];
  /** The columns of the last chunk, while it takes more. */
  open: ObservationColumns | null;
  count: number;
  types: Set<Fact['type']>;
}

/** Gathers observations by subject, and moves them to disk whenever they outgrow a budget of bytes. */
export class ObservationBuffer implements History {
  readonly #budget: number;
  readonly #heap: number;
  readonly #buckets = new Map<string, Bucket>();
  #added = 0;
  #heldBytes = 0;
  #file: number | null = null;
  #fileLength = 0;

  /** `heap` is the most that Node allows. */
  constructor(budget: number = DEFAULT_BUDGET, heap: number = HEAP) {
    this.#budget = budget;
    this.#heap = heap;
  }

  add(observation: Observation): void {
    const bucket = this.#buckets.get(observation.subject) ?? this.#open(observation.subject);
    if (!bucket.open || bucket.open.facts.length >= CHUNK) {
      bucket.open = emptyColumns();
      bucket.chunks.push({ held: bucket.open, position: 0, length: 0, from: null });
    }
    append(bucket.open, observation);
    bucket.count++;
    bucket.types.add(observation.fact.type);
    if (++this.#added % SAMPLE) return;
    this.#heldBytes += SAMPLE * textOf(observation.fact).length;
    // Once the disk is needed, little is gained by holding much.
    if (this.#heldBytes > (this.#file === null ? this.#budget : this.#budget / 3)) this.#spill();
  }

  subjects(): string[] {
    return [...this.#buckets.keys()];
  }

  about(subject: string): Observation[] {
    const bucket = this.#buckets.get(subject);
    if (!bucket) return [];
    refuseTooLarge(subject, bucket, this.#heap);
    return flatten(bucket.chunks.map((chunk) => this.#read(chunk, subject)));
  }

  *slices(subject: string): Generator<Observation[]> {
    const chunks = this.#buckets.get(subject)?.chunks ?? [];
    for (const chunk of chunks) if (chunk.held) chunk.from = earliestIn(chunk.held);
    if (chunks.length < 2 || chunks.some(({ from }) => from === null)) {
      yield this.about(subject);
      return;
    }
    const ordered = chunks.toSorted((a, b) => compareTimes(a.from, b.from));
    let waiting: Observation[] = [];
    for (const [i, chunk] of ordered.entries()) {
      const until = wholeSecond(ordered[i + 1]?.from ?? END_OF_TIME);
      const slice: Observation[] = [];
      const rest: Observation[] = [];
      // A line with no time goes with the one before it.
      let time = chunk.from as Instant;
      for (const observation of waiting.concat(this.#read(chunk, subject))) {
        time = observation.at ?? time;
        (time < until ? slice : rest).push(observation);
      }
      waiting = rest;
      if (slice.length) yield slice;
    }
  }

  typesAbout(subject: string): Fact['type'][] {
    return [...(this.#buckets.get(subject)?.types ?? [])];
  }

  close(): void {
    if (this.#file !== null) closeSync(this.#file);
    this.#file = null;
    this.#buckets.clear();
  }

  #open(subject: string): Bucket {
    const bucket: Bucket = { chunks: [], open: null, count: 0, types: new Set() };
    this.#buckets.set(subject, bucket);
    return bucket;
  }

  #read({ held, position, length }: Chunk, subject: string): Observation[] {
    if (held) return toObservations(held, subject);
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.#file as number, bytes, 0, length, position);
    return toObservations(unpacked(bytes), subject);
  }

  #spill(): void {
    for (const bucket of this.#buckets.values()) {
      for (const chunk of bucket.chunks) {
        if (!chunk.held) continue;
        const bytes = packed(chunk.held);
        this.#append(bytes);
        Object.assign(chunk, {
          from: earliestIn(chunk.held),
          held: null,
          position: this.#fileLength,
          length: bytes.length,
        });
        this.#fileLength += bytes.length;
      }
      bucket.open = null;
    }
    this.#heldBytes = 0;
  }

  #append(bytes: Buffer): void {
    try {
      this.#file ??= openNamelessFile();
      writeFileSync(this.#file, bytes);
    } catch (cause) {
      throw new InputError(
        `The input does not fit in memory, and ${tmpdir()} cannot take the rest (${(cause as Error).message}). ` +
          'Set TMPDIR to a folder with free space.',
        { cause },
      );
    }
  }
}

/** Measured: what each observation takes in a replay, beside its fact, and what those under inference take more. */
const replayBytes = (count: number): number => 120 * count + 600 * Math.min(count, 200_000);

/** V8 would die of it, with a native trace and no advice. It gives up before its heap is quite full. */
function refuseTooLarge(subject: string, { count, chunks }: Bucket, heap: number): void {
  const spilled = sum(chunks, ({ length }) => length);
  const bytes = replayBytes(count) + spilled;
  if (!spilled || bytes < 0.8 * heap) return;
  throw new InputError(
    `The records of ${subject} need more memory than Node allows. Give fewer days at a time, ` +
      `or set NODE_OPTIONS=--max-old-space-size=${Math.ceil(bytes / 2 ** 29) * 1024}.`,
  );
}

/** A file with no name is freed by the system when the process ends, however it ends. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `rollout-replay-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
