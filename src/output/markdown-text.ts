// Users' text in Markdown, where it has to stay text.
import type { Labelled } from './phrases.js';
import { printable } from './printable.js';

/** Marks that act anywhere in a line; the starts of bare links; and marks that act at the start of one. */
const ACTIVE = /[\\`*_[\]<>|~&$@#]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= |$)/gi;

/** One line, fit for a paragraph, a heading, a list or a table. */
export const markdownText = (text: string): string => printable(text).trim().replace(ACTIVE, '\\$&');

export const markdownTerms = (pairs: readonly Labelled[]): string =>
  pairs.map(([label, text]) => `- **${label}:** ${markdownText(text)}`).join('\n');

/** With a fence longer than any run of backticks inside. */
export function codeBlock(lines: readonly string[]): string {
  const text = lines.map(printable).join('\n');
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

/** The first row is the head. */
export function markdownTable([head = [], ...rows]: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.map(markdownText).join(' | ')} |`;
  return [line(head), `|${' --- |'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}
