import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives the work a private folder, and removes it afterwards, even if the process exits midway. */
export async function inScratchFolder<T>(
  work: (folder: string) => Promise<T>,
  prefix = join(tmpdir(), 'rollout-replay-'),
): Promise<T> {
  const folder = await mkdtemp(prefix);
  const tidy = (): void => rmSync(folder, { recursive: true, force: true });
  process.once('exit', tidy);
  try {
    return await work(folder);
  } finally {
    process.off('exit', tidy);
    tidy();
  }
}
