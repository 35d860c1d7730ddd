// The shipped questions. They lie in the package, one folder up from both src/ and dist/.
import { readdir, readFile } from 'node:fs/promises';
import { InputError } from './domain/errors.js';
import type { Params } from './store/params.js';

const FOLDER = new URL('../queries/', import.meta.url);

export interface Question {
  name: string;
  question: string;
  /** A null fallback makes it required. */
  parameters: { name: string; fallback: string | null; meaning: string }[];
  sql: string;
}

/** A file's first line is its question, and each `-- @param name=default Meaning.` declares a parameter. */
const parseQuestion = (name: string, sql: string): Question => ({
  name,
  question: /^-- (.*)/.exec(sql)?.[1] ?? '',
  parameters: [...sql.matchAll(/^-- @param (\w+)(?:=(\S*))? (.*)/gm)].map(
    ([, name = '', fallback = null, meaning = '']) => ({ name, fallback, meaning }),
  ),
  sql,
});

export async function questions(): Promise<Question[]> {
  const files = (await readdir(FOLDER)).filter((file) => file.endsWith('.sql')).sort();
  return Promise.all(
    files.map(async (file) => parseQuestion(file.replace(/\.sql$/, ''), await readFile(new URL(file, FOLDER), 'utf8'))),
  );
}

export async function questionNamed(name: string): Promise<Question> {
  const all = await questions();
  const found = all.find((question) => question.name === name);
  if (found) return found;
  throw new InputError(`There is no query named “${name}”. They are ${all.map(({ name }) => name).join(', ')}.`);
}

/** What was given, and the defaults for the rest. */
export function paramsFor({ name, parameters }: Question, given: Params = {}): Params {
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
