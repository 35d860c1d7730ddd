import { createReadStream } from 'node:fs';
import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import type { Source } from '../../src/domain/record.js';
import { explained, STDIN } from './files.js';

const CHUNK_BYTES = 128 * 1024;

/** The bytes of a source, unpacked if they are gzip. Marks it as truncated if they break off. */
export async function* readBytes(source: Source): AsyncGenerator<Buffer> {
  const stream = source.path === STDIN ? process.stdin : createReadStream(source.path, { highWaterMark: CHUNK_BYTES });
  try {
    const chunks = stream[Symbol.asyncIterator]() as AsyncIterableIterator<Buffer>;
    const head = await atLeast(2, chunks);
    const bytes = (async function* () {
      yield head;
      yield* chunks;
    })();
    if (head[0] === 0x1f && head[1] === 0x8b) source.truncated = !(yield* gunzip(bytes));
    else yield* bytes;
  } catch (error) {
    throw explained(source.path, error);
  } finally {
    stream.destroy();
  }
}

/** A pipe may hand over a single byte at a time. */
async function atLeast(length: number, chunks: AsyncIterator<Buffer>): Promise<Buffer> {
  let head = Buffer.alloc(0);
  while (head.length < length) {
    const next = await chunks.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  return head;
}

/** Returns whether the stream was whole. It is fed by hand, as a pipeline drops what it holds when it fails. */
async function* gunzip(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, boolean> {
  const unpacked: Buffer[] = [];
  const stream = createGunzip({ chunkSize: CHUNK_BYTES }).on('data', (chunk: Buffer) => unpacked.push(chunk));
  const whole = finished(stream).then(
    () => true,
    () => false,
  );
  try {
    for await (const chunk of chunks) {
      await Promise.race([whole, new Promise((written) => stream.write(chunk, written))]);
      yield* unpacked.splice(0);
      if (stream.destroyed) break;
    }
    stream.end();
    await whole;
    yield* unpacked;
    return await whole;
  } finally {
    stream.destroy();
  }
}
