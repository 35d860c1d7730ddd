import type { Severity, Verdict } from '../../core/report.js';
import { printable } from '../printable.js';

export const WIDTH = 80;

export type Tone = Verdict | Severity | 'strong' | 'faint';
export type Paint = (tone: Tone, text: string) => string;

const CODES: Record<Tone, string> = {
  pass: '1;32',
  fail: '1;31',
  unknown: '1;33',
  error: '31',
  warning: '33',
  note: '36',
  strong: '1',
  faint: '2',
};

export const painter =
  (colour: boolean): Paint =>
  (tone, text) =>
    colour && text ? `\x1b[${CODES[tone]}m${text}\x1b[0m` : text;

/** Breaks at spaces; a word longer than the width stays whole, so that it can be copied. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of printable(text).split(' ').filter(Boolean)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  // A break may have brought a workflow command to the start of a line.
  return lines.map(printable);
}

export function clip(text: string, width: number): string {
  const safe = printable(text);
  return safe.length <= width ? safe : `${safe.slice(0, width - 1).trimEnd()}…`;
}

const BARS = '▁▂▃▄▅▆▇█';

/** One cell of a sparkline. Zero has a mark of its own. */
export const barOf = (level: number, top: number): string =>
  level ? BARS.charAt(Math.floor((level / top) * (BARS.length - 1))) : '_';

const LABEL = 10;

/** A label in the margin, beside paragraphs that each begin on a new line. */
export const labelled = (label: string, paragraphs: readonly (string | null)[], paint: Paint): string[] =>
  paragraphs
    .flatMap((text) => wrap(text ?? '', WIDTH - LABEL))
    .map((line, i) => (i ? ' '.repeat(LABEL) : paint('strong', label) + ' '.repeat(LABEL - label.length)) + line);

/** Blocks of lines, with an empty line between those that have any. */
export const blocks = (...all: readonly (readonly string[])[]): string[] =>
  all.filter((block) => block.length).flatMap((block, i) => (i ? ['', ...block] : block));
