import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { MAX_EXPANSION, MAX_PACKINGS, expandsTooFar } from '../../src/core/limits.js';
import type { Source } from '../../src/core/record.js';
import { sliced, unpackerFor } from './compression.js';
import { STDIN, UnusableInput, explained } from './files.js';

/** A file is read in few calls, and handed on in pieces whose text is small enough for the garbage collector's nursery. */
const READ_BYTES = 1024 * 1024;
const CHUNK_BYTES = 96 * 1024;
/** Enough to tell gzip and zstd by. */
const HEAD_BYTES = 4;

const streamOf = (path: string): Readable =>
  path === STDIN ? process.stdin : createReadStream(path, { highWaterMark: READ_BYTES });

/** The bytes of a source, unpacked. Marks a source that breaks off. With `stop`, it waits for more. */
export async function* readBytes(source: Source, stop?: AbortSignal): AsyncGenerator<Buffer> {
  const stream = stop
    ? Readable.from((await import('./growing.js')).growing(source.path, stop), { highWaterMark: 1 })
    : streamOf(source.path);
  let given = 0;
  async function* counted(): AsyncGenerator<Buffer> {
    for await (const chunk of sliced(stream as AsyncIterable<Buffer>, CHUNK_BYTES)) {
      source.bytesRead = (source.bytesRead ?? 0) + chunk.length;
      yield chunk;
    }
  }
  try {
    for await (const chunk of unpacked(counted(), source, 0)) {
      given += chunk.length;
      refuseBomb(source, given);
      yield chunk;
    }
  } catch (error) {
    throw explained(source.path, error);
  } finally {
    stream.destroy();
  }
}

/** Throws if `given` bytes are too many for what has been read of the source. */
export function refuseBomb({ path, bytesRead = 0 }: Source, given: number): void {
  if (!expandsTooFar(given, bytesRead)) return;
  const problem = `unpacks to over ${MAX_EXPANSION} times its size`;
  throw new UnusableInput(path, problem, 'if you trust it, unpack it yourself and pipe it in');
}

/** Shippers compress what is compressed already, so it looks again at what comes out. */
async function* unpacked(chunks: AsyncGenerator<Buffer>, source: Source, packings: number): AsyncGenerator<Buffer> {
  const head = await headOf(chunks);
  const bytes = (async function* () {
    yield head;
    yield* chunks;
  })();
  const unpack = packings < MAX_PACKINGS && unpackerFor(head);
  yield* unpack ? unpacked(unpack(bytes, source), source, packings + 1) : bytes;
}

/** A pipe may hand over a single byte at a time. */
async function headOf(chunks: AsyncIterator<Buffer>): Promise<Buffer> {
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  return head;
}
