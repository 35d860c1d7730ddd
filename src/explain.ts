// The rules' pages. They ship with the package, one folder up from both src/ and dist/.
import { readFile } from 'node:fs/promises';
import { InputError } from './domain/errors.js';
import { RULES } from './rules/index.js';

const IDS = RULES.map(({ id }) => id);

/** A rule's page, in Markdown. */
export async function pageOf(rule: string): Promise<string> {
  if (!IDS.includes(rule)) throw new InputError(`There is no rule named “${rule}”. The rules are ${IDS.join(', ')}.`);
  return readFile(new URL(`../docs/rules/${rule}.md`, import.meta.url), 'utf8');
}

/** Each rule, with the paragraph that opens its page. */
export const summaries = (): Promise<{ id: string; summary: string }[]> =>
  Promise.all(IDS.map(async (id) => ({ id, summary: (await pageOf(id)).split(/\r?\n/)[2] ?? '' })));
