// The rules' pages.
import { readFile } from 'node:fs/promises';
import { InputError } from '../core/errors.js';
import { RULES } from '../rules/index.js';
import { packageFile } from './common/package-files.js';

const IDS = RULES.map(({ id }) => id);

/** A rule's page, in Markdown. */
export async function pageOf(rule: string): Promise<string> {
  if (!IDS.includes(rule)) throw new InputError(`There is no rule named “${rule}”. The rules are ${IDS.join(', ')}.`);
  return readFile(packageFile('docs/rules', `${rule}.md`), 'utf8');
}

/** Each rule, with its page and the paragraph that opens it. */
export const summaries = (): Promise<{ id: string; summary: string; page: string }[]> =>
  Promise.all(
    IDS.map(async (id) => {
      const page = await pageOf(id);
      return { id, summary: page.split(/\r?\n/)[2] ?? '', page };
    }),
  );
