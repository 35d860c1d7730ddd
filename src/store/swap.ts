// Replaces several folders of a data set as one step. A part is RELATION/cluster=NAME, and no one rename covers them all.
//
// So the new parts first become `.pending-*/PART`, in one rename, and readers prefer those. Each is then moved into
// place. Before that rename the data set is the old one, and from then on the new one, wherever the writer stops.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';

const PENDING = '.pending-';

const FILE = /^(\.pending-[^/]+\/)?(([a-z]\w*)\/cluster=[^/]+)\/month=[^/]+\/[^._/][^/]*\.parquet$/;

/** `fresh` holds the parts, and `trash` takes what they replace. It never yields, so Ctrl-C waits until it is done. */
export function swapIn(
  folder: string,
  parts: readonly string[],
  fresh: string,
  trash: string,
  rename = renameSync,
): void {
  const settle = (pending: string): void => {
    for (const part of parts.filter((part) => existsSync(join(pending, part)))) {
      const target = join(folder, part);
      mkdirSync(dirname(target), { recursive: true });
      if (existsSync(target)) rename(target, join(trash, randomUUID()));
      rename(join(pending, part), target);
      removeIfEmpty(dirname(join(pending, part)));
    }
    removeIfEmpty(pending);
  };
  // Only its own parts of an earlier export: another cluster's may be under way right now.
  for (const name of readdirSync(folder)) if (name.startsWith(PENDING)) settle(join(folder, name));
  const pending = join(folder, PENDING + randomUUID());
  rename(fresh, pending);
  settle(pending);
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (!['ENOTEMPTY', 'EEXIST', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

/** The files that make up the data set, relative to its folder. */
export async function filesIn(folder: string): Promise<{ relation: string; path: string }[]> {
  const files = (await readdir(folder, { recursive: true })).flatMap((path) => {
    const [, pending, part, relation] = FILE.exec(path.replaceAll(sep, '/')) ?? [];
    return relation ? [{ relation, path, part, pending }] : [];
  });
  const replaced = new Set(files.filter(({ pending }) => pending).map(({ part }) => part));
  return files.filter(({ pending, part }) => pending ?? !replaced.has(part));
}
