import { realpathSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { uniqueBy } from '../../src/core/collections.js';
import { InputError } from '../../src/core/errors.js';

export const STDIN = '-';

const ACCEPTED =
  'give an Argo Rollouts or Flagger log, AdmissionReviews, an audit log, Kubernetes objects or watch events ' +
  'in JSON or YAML, or a deployment timeline';

/** An input that gives nothing to read. `problem` completes a sentence that begins with its name. */
export class UnusableInput extends InputError {
  constructor(
    readonly path: string,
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
    return path !== STDIN && (await stat(path)).isDirectory() ? await walk(path) : null;
  } catch (error) {
    throw explained((error as NodeJS.ErrnoException).path ?? path, error);
  }
}

/** A file that links lead to in several ways is listed once. A pipe is left out, since it could block for ever. */
async function walk(folder: string): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const paths = (await glob('**', { cwd: folder })).sort().map((name) => join(folder, name));
  const nearestFirst = paths.toSorted((a, b) => a.length - b.length);
  const kept = new Set(uniqueBy(nearestFirst, (path) => realpathSync(path)));
  return paths.filter((path) => kept.has(path));
}
