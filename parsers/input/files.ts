import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '../../src/core/errors.js';

export const STDIN = '-';

const ACCEPTED =
  'give an Argo Rollouts controller log, AdmissionReviews, an audit log, Kubernetes objects or watch events ' +
  'in JSON or YAML, or a deployment timeline';

/** An input that gives nothing to read. `problem` completes a sentence that begins with its name. */
export class UnusableInput extends InputError {
  constructor(
    path: string,
    readonly problem: string,
    readonly wayOut?: string,
  ) {
    super(`${path === STDIN ? 'Standard input' : path} ${problem}; ${wayOut ?? ACCEPTED}.`);
  }
}

/** Puts an error of the file system in plain words, and leaves any other as it is. */
export function explained(path: string, error: unknown): unknown {
  const { code, errno = 0, syscall } = error as NodeJS.ErrnoException;
  if (!syscall) return error;
  const reason = getSystemErrorMap().get(errno)?.[1] ?? code;
  return new UnusableInput(path, code === 'ENOENT' ? 'does not exist' : `cannot be read (${reason})`);
}

/** The files in a folder and below it, in order of name and without hidden entries. Null if it is no folder. */
export async function filesIn(path: string): Promise<string[] | null> {
  try {
    return path !== STDIN && (await stat(path)).isDirectory() ? await walk(path, new Set()) : null;
  } catch (error) {
    throw explained((error as NodeJS.ErrnoException).path ?? path, error);
  }
}

async function walk(folder: string, visited: Set<string>): Promise<string[]> {
  // A symbolic link may lead back to where we have been.
  const real = await realpath(folder);
  if (visited.has(real)) return [];
  visited.add(real);

  let files: string[] = [];
  for (const name of (await readdir(folder)).filter((name) => !name.startsWith('.')).sort()) {
    const path = join(folder, name);
    // A broken link is listed, so that reading it says what is wrong. A pipe is not: it could block for ever.
    const entry = await stat(path).catch(() => null);
    if (entry?.isDirectory()) files = files.concat(await walk(path, visited));
    else if (!entry || entry.isFile()) files.push(path);
  }
  return files;
}
