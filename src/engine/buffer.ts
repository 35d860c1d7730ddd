import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getHeapStatistics, serialize } from 'node:v8';
import { flatten, sum } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { History } from '../core/history.js';
import type { Fact, Observation } from '../core/observation.js';
import { type ObservationColumns, append, emptyColumns, packed, toObservations, unpacked } from './columns.js';

const HEAP = getHeapStatistics().heap_size_limit;

/** Node has a small heap in a small container. */
const DEFAULT_BUDGET = Math.min(64 * 2 ** 20, HEAP / 8);

/** Weighing a fact costs more than decoding it, so one in this many stands for the rest. A prime, as logs are periodic. */
const SAMPLE = 127;

interface Bucket {
  spilled: { position: number; length: number }[];
  held: ObservationColumns;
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
    append(bucket.held, observation);
    bucket.count++;
    bucket.types.add(observation.fact.type);
    if (++this.#added % SAMPLE) return;
    this.#heldBytes += SAMPLE * serialize(observation.fact).length;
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
    const spilled = bucket.spilled.map(({ position, length }) => {
      const bytes = Buffer.allocUnsafe(length);
      readSync(this.#file as number, bytes, 0, length, position);
      return toObservations(unpacked(bytes), subject);
    });
    return flatten([...spilled, toObservations(bucket.held, subject)]);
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
    const bucket: Bucket = { spilled: [], held: emptyColumns(), count: 0, types: new Set() };
    this.#buckets.set(subject, bucket);
    return bucket;
  }

  #spill(): void {
    for (const bucket of this.#buckets.values()) {
      if (!bucket.held.facts.length) continue;
      const bytes = packed(bucket.held);
      this.#append(bytes);
      bucket.spilled.push({ position: this.#fileLength, length: bytes.length });
      bucket.held = emptyColumns();
      this.#fileLength += bytes.length;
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
function refuseTooLarge(subject: string, { count, spilled }: Bucket, heap: number): void {
  const bytes = replayBytes(count) + sum(spilled, ({ length }) => length);
  if (!spilled.length || bytes < 0.8 * heap) return;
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
