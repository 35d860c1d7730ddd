import type { Severity, Time, Verdict } from '../../core/report.js';
import { printable } from '../printable.js';

export const WIDTH = 80;

/** How many findings, workloads or updates get a line each, so that the report fits a screen. */
export const FEW = 10;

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

/** A kubectl command, up to the punctuation that ends it, or else a word. "kubectl" alone may be who made a change. */
const UNBROKEN = /\(?kubectl (?:apply|argo|describe|get|logs|rollout)\b.*?(?:[.,;:)](?= )|$)|[^ ]+/g;

/** Breaks at spaces. A word or a command that is longer than the width stays whole, so that it can be copied. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of printable(text).match(UNBROKEN) ?? []) {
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

interface Headline {
  word: string;
  tone: Tone;
  /** Without one, the state lines up with the text beside labels. */
  name: string | null;
  state: string;
  time: Time | null;
}

/** `FAIL Rollout/shop/web   revision 2, canary, aborted`, with the day at the right margin. */
export function headline({ word, tone, name, state, time }: Headline, paint: Paint): string[] {
  const subject = name === null ? '' : ` ${printable(name)}`;
  const title = paint(tone, word) + paint('strong', subject);
  const text = printable(state);
  const date = time ? `${time.slice(0, 10)} UTC` : '';
  const gap = name === null ? Math.max(1, LABEL - word.length) : 3;
  const room = WIDTH - word.length - subject.length - gap - text.length - date.length;
  const line = title + ' '.repeat(gap) + text;
  if (room > 1 || name === null) return [(line + ' '.repeat(Math.max(2, room)) + paint('faint', date)).trimEnd()];
  const below = ' '.repeat(word.length + 1) + [text, paint('faint', date)].filter(Boolean).join('   ');
  return below.trim() ? [title, below] : [title];
}
