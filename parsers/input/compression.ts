import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { MAX_ZSTD_WINDOW, MIB } from '../../src/core/limits.js';
import type { Source } from '../../src/core/record.js';
import { UnusableInput } from './files.js';

/** Gives all that comes before a cut or damage, and then marks the source as truncated. */
type Unpacker = (chunks: AsyncIterable<Buffer>, source: Source) => AsyncGenerator<Buffer>;

const ZSTD_FRAME = 0xfd2fb528;
/** With any last digit. pzstd begins with one. */
const ZSTD_SKIPPABLE_FRAME = 0x184d2a5;

/** Goes by the first bytes, as a suffix may be missing or wrong. */
export function unpackerFor(head: Buffer): Unpacker | null {
  if (head[0] === 0x1f && head[1] === 0x8b) return gunzip;
  const magic = head.length >= 4 ? head.readUInt32LE() : 0;
  return magic === ZSTD_FRAME || magic >>> 4 === ZSTD_SKIPPABLE_FRAME ? unzstd : null;
}

export async function* sliced(chunks: AsyncIterable<Buffer>, length: number): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += length) yield chunk.subarray(at, at + length);
  }
}

/** A stream that fails drops what it holds, so this one holds nothing. */
const GUNZIP_OPTIONS = { chunkSize: 96 * 1024, highWaterMark: 1 };

async function* gunzip(chunks: AsyncIterable<Buffer>, source: Source): AsyncGenerator<Buffer> {
  try {
    yield* pipeline(chunks, createGunzip(GUNZIP_OPTIONS), () => undefined);
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    source.truncated = true;
  }
}

/** All that one slice unpacks to is held at once: 32 MiB at worst. */
const ZSTD_SLICE = 1024;

async function* unzstd(chunks: AsyncIterable<Buffer>, source: Source): AsyncGenerator<Buffer> {
  const { Decompress } = await import('fzstd');
  const unpacked: Buffer[] = [];
  const stream = new Decompress((block) => {
    // fzstd has no option for this. It tells of a frame's first block before it touches the window.
    const window = (stream as unknown as { s?: { e?: number } }).s?.e ?? 0;
    if (window > MAX_ZSTD_WINDOW) {
      const problem = `needs a zstd window of over ${MAX_ZSTD_WINDOW / MIB} MiB`;
      throw new UnusableInput(source.path, problem, 'pipe it in through zstd -dc --long=31');
    }
    unpacked.push(Buffer.from(block));
  });
  function push(slice: Buffer, last: boolean): boolean {
    try {
      stream.push(slice, last);
      return true;
    } catch (error) {
      if (error instanceof UnusableInput) throw error;
      source.truncated = true;
      return false;
    }
  }
  for await (const slice of sliced(chunks, ZSTD_SLICE)) {
    const sound = push(slice, false);
    yield* unpacked.splice(0);
    if (!sound) return;
  }
  push(Buffer.alloc(0), true);
  yield* unpacked;
}
