// Writes what `why` fetched.
import { randomBytes } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { InputError } from '../core/errors.js';
import { formatTime } from '../core/time.js';
import { now } from './clock.js';
import type { FetchedFile } from './fetch.js';

/** Each run gets a folder of its own, named by its time. Resolves to the files' paths. */
export async function saveRun(files: readonly FetchedFile[], parent: string): Promise<string[]> {
  const run = `${formatTime(now()).slice(0, 19).replaceAll(':', '')}Z-${randomBytes(3).toString('hex')}`;
  // Hidden until it is whole, so that an `ingest` of the parent never reads half a run.
  const draft = join(parent, `.${run}`);
  try {
    await mkdir(draft, { recursive: true });
    for (const { name, lines } of files)
      await pipeline(
        lines.map((line) => `${line}\n`),
        createGzip(),
        createWriteStream(join(draft, `${name}.gz`)),
      );
    await rename(draft, join(parent, run));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`Cannot write to ${parent} (${code}). Give --save a folder that you may write to.`);
  }
  return files.map(({ name }) => join(parent, run, `${name}.gz`));
}
