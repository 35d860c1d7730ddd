import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { InputError } from '../domain/errors.js';
import type { History } from '../domain/history.js';
import type { Observation } from '../domain/observation.js';

const DEFAULT_BUDGET = 128 * 2 ** 20;

/** Weighing an observation costs more than decoding it, so one in this many stands for the rest. A prime, as logs are periodic. */
const SAMPLE = 61;

interface Shelf {
  spilled: { position: number; length: number }[];
  held: Observation[];
}

/** Gathers observations by subject, and moves them to disk whenever they outgrow a budget of bytes. */
export class ObservationBuffer implements History {
  readonly #budget: number;
  readonly #shelves = new Map<string, Shelf>();
  #added = 0;
  #heldBytes = 0;
  #file: number | null = null;
  #fileLength = 0;

  constructor(budget: number = DEFAULT_BUDGET) {
    this.#budget = budget;
  }

  add(observation: Observation): void {
    const shelf = this.#shelves.get(observation.subject);
    if (shelf) shelf.held.push(observation);
    else this.#shelves.set(observation.subject, { spilled: [], held: [observation] });
    if (++this.#added % SAMPLE) return;
    this.#heldBytes += SAMPLE * serialize(observation).length;
    if (this.#heldBytes > this.#budget) this.#spill();
  }

  subjects(): string[] {
    return [...this.#shelves.keys()];
  }

  about(subject: string): Observation[] {
    const shelf = this.#shelves.get(subject);
    if (!shelf) return [];
    const file = this.#file;
    if (file === null) return [...shelf.held];
    const spilled = shelf.spilled.flatMap(({ position, length }) => {
      const bytes = Buffer.allocUnsafe(length);
      readSync(file, bytes, 0, length, position);
      return sharingValues(deserialize(bytes) as Observation[]);
    });
    return spilled.concat(shelf.held);
  }

  close(): void {
    if (this.#file !== null) closeSync(this.#file);
    this.#file = null;
    this.#shelves.clear();
  }

  #spill(): void {
    for (const shelf of this.#shelves.values()) {
      if (!shelf.held.length) continue;
      const bytes = serialize(shelf.held);
      this.#append(bytes);
      shelf.spilled.push({ position: this.#fileLength, length: bytes.length });
      shelf.held = [];
      this.#fileLength += bytes.length;
    }
    this.#heldBytes = 0;
  }

  #append(bytes: Buffer): void {
    try {
      writeFileSync((this.#file ??= openNamelessFile()), bytes);
    } catch (cause) {
      throw new InputError(
        `The input does not fit in memory, and ${tmpdir()} cannot take the rest (${(cause as Error).message}). ` +
          'Set TMPDIR to a folder with free space.',
        { cause },
      );
    }
  }
}

/** Reading back gives each observation its own copy of every word and time, which would double their size. */
function sharingValues(observations: Observation[]): Observation[] {
  const words = new Map<string, string>();
  const shared = <Word extends string>(word: Word): Word => (words.get(word) ?? (words.set(word, word), word)) as Word;
  let last: Observation | undefined;
  for (const observation of observations) {
    const { fact, at } = observation;
    observation.subject = last?.subject ?? observation.subject;
    observation.at = last?.at === at ? last.at : at;
    fact.type = shared(fact.type);
    if (fact.type === 'sign') fact.sign = shared(fact.sign);
    last = observation;
  }
  return observations;
}

/** A file with no name is freed by the system when the process ends, however it ends. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `rollout-replay-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
