// The bytes of an input that is still being written.
import { open as openDescriptor } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { Socket } from 'node:net';
import { type Readable, addAbortSignal } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { STDIN } from './files.js';

const POLL_MS = 200;

/** A pipe is read until it is closed or `stop` is signalled, and a file to its end after `stop`. */
export async function* growing(path: string, stop: AbortSignal): AsyncGenerator<Buffer> {
  if (path === STDIN) yield* piped(process.stdin, stop);
  else if ((await stat(path)).isFile()) yield* tailed(path, stop);
  // A read of a file cannot be given up, and that of a socket can.
  else yield* piped(new Socket({ fd: await promisify(openDescriptor)(path, 'r'), writable: false }), stop);
}

async function* piped(pipe: Readable, stop: AbortSignal): AsyncGenerator<Buffer> {
  try {
    yield* addAbortSignal(stop, pipe);
  } catch (error) {
    if (!stop.aborted) throw error;
  }
}

/** As `tail -F` does, it goes on at the start of a file that was emptied or replaced. */
async function* tailed(path: string, stop: AbortSignal): AsyncGenerator<Buffer> {
  let file = await open(path);
  let position = 0;
  try {
    for (let isLast = false; !isLast; await sleep(POLL_MS, null, { signal: stop }).catch(() => null)) {
      isLast = stop.aborted;
      const named = await stat(path).catch(() => null);
      const { ino, size } = await file.stat();
      if (size < position) position = 0;
      for (;;) {
        const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(64 * 1024), position });
        if (!bytesRead) break;
        position += bytesRead;
        yield buffer.subarray(0, bytesRead);
      }
      if (!named || named.ino === ino) continue;
      await file.close();
      file = await open(path);
      position = 0;
      isLast = false;
    }
  } finally {
    await file.close();
  }
}
