import { rmSync } from 'node:fs';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

/**
 * Gives the work a private folder, and removes it afterwards, even if the process exits midway. The folder is named
 * for its process, so that the next run can remove what a killed one left.
 */
export async function inScratchFolder<T>(
  work: (folder: string) => Promise<T>,
  prefix = join(tmpdir(), 'rollout-replay-'),
): Promise<T> {
  // Process ids mean nothing on another host or in another container, which may share the parent folder.
  const stem = `${prefix}${encodeURIComponent(hostname())}-`;
  await sweep(dirname(stem), basename(stem));
  const folder = await mkdtemp(`${stem}${process.pid}-`);
  const tidy = (): void => rmSync(folder, { recursive: true, force: true });
  process.once('exit', tidy);
  try {
    return await work(folder);
  } finally {
    process.off('exit', tidy);
    tidy();
  }
}

async function sweep(parent: string, stem: string): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    const owner = name.startsWith(stem) && /^(\d+)-\w{6}$/.exec(name.slice(stem.length));
    // Another user's folder is not ours to remove.
    if (owner && hasEnded(Number(owner[1]))) await rm(join(parent, name), { recursive: true }).catch(() => null);
  }
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
