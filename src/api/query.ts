// The shipped questions.
import { readdir, readFile } from 'node:fs/promises';
import { InputError } from '../core/errors.js';
import type { Params } from '../store/params.js';
import { packageFile } from './common/package-files.js';

export interface NamedQuery {
  name: string;
  question: string;
  /** A null fallback makes it required. */
  parameters: { name: string; fallback: string | null; meaning: string }[];
  sql: string;
}

/** A file's first line is its question, and each `-- @param name=default Meaning.` declares a parameter. */
const parseQuestion = (name: string, sql: string): NamedQuery => ({
  name,
  question: /^-- (.*)/.exec(sql)?.[1] ?? '',
  parameters: [...sql.matchAll(/^-- @param (\w+)(?:=(\S*))? (.*)/gm)].map(
    ([, name = '', fallback = null, meaning = '']) => ({ name, fallback, meaning }),
  ),
  sql,
});

export async function questions(): Promise<NamedQuery[]> {
  const files = (await readdir(packageFile('queries'))).filter((file) => file.endsWith('.sql')).sort();
  return Promise.all(
    files.map(async (file) =>
      parseQuestion(file.replace(/\.sql$/, ''), await readFile(packageFile('queries', file), 'utf8')),
    ),
  );
}

export async function questionNamed(name: string): Promise<NamedQuery> {
  const all = await questions();
  const found = all.find((question) => question.name === name);
  if (found) return found;
  throw new InputError(`There is no query named “${name}”. They are ${all.map(({ name }) => name).join(', ')}.`);
}

/** What was given, and the defaults for the rest. */
export function paramsFor({ name, parameters }: NamedQuery, given: Params = {}): Params {
  const names = parameters.map(({ name }) => name);
  const stray = Object.keys(given).find((key) => !names.includes(key));
  if (stray)
    throw new InputError(`The query ${name} has no parameter ${stray}. It takes ${names.join(', ') || 'none'}.`);
  return Object.fromEntries(
    parameters.map(({ name: key, fallback, meaning }) => {
      const value = given[key] ?? fallback;
      if (value === null) throw new InputError(`The query ${name} needs --param ${key}=VALUE. ${meaning}`);
      return [key, value];
    }),
  );
}
