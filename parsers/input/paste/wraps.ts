// A copy of a screen has its long lines wrapped or cut at the screen's width.
import type { Scanner } from '../formats/text.js';
import { endsInMessage, startOfLogLine } from '../shape.js';

export interface Screen {
  width: number;
  /** What became of a longer line: wrapped anywhere, wrapped between words, or cut. */
  overflow: 'characters' | 'words' | 'cut';
}

const NARROWEST = 40;
const WIDEST = 500;
/** No record is wrapped over more than this. */
const LONGEST = 2 ** 20;
const SPLIT_BY_RUNTIME = /^\S+ std(?:out|err) P/;

const opensRecord = (line: string): boolean =>
  startOfLogLine(line) >= 0 || /^\{"/.test(line) || line.includes('{"level":');
const firstWord = (line: string): string => /^\S*/.exec(line)?.[0] ?? '';
const overflows = (line: string, next: string, width: number): boolean =>
  line.length <= width && line.length + firstWord(next).length + 1 >= width && next !== '' && !next.startsWith('```');
/** The records of one log begin alike, but for their digits. */
const opening = (line: string): string => line.slice(0, 16).replace(/\d/g, '0');

/** Null unless the first lines show that they went through a screen. */
export function screenOf(lines: readonly string[]): Screen | null {
  const firsts = lines.flatMap((line, index) => (opensRecord(line) ? { line, next: lines[index + 1] ?? '' } : []));
  const width = firsts.reduce((widest, { line }) => Math.max(widest, line.length), 0);
  if (width < NARROWEST || width > WIDEST || lines.some((line) => SPLIT_BY_RUNTIME.test(line))) return null;

  const wrapped = firsts.filter(({ line, next }) => overflows(line, next, width) && !opensRecord(next));
  // One entry alone shows it by going on after a string that its first line leaves open.
  if (
    firsts.length === 1 &&
    wrapped.some(({ line, next }) => /^\{"level":/.test(line) && !line.endsWith('}') && next.endsWith('"}'))
  )
    return { width, overflow: 'words' };
  const full = firsts.filter(({ line }) => line.length === width);
  if (wrapped.length >= 2 && wrapped.length >= full.length / 2) {
    const byWords = wrapped.some(({ line }) => line.length < width - 1);
    if (!byWords) return { width, overflow: 'characters' };
    // No first line need come as near to the edge as a later one does. Prose is not wrapped with the log.
    const partials = lines.filter((line) => line.length <= WIDEST && /[="]/.test(line));
    return { width: Math.max(width, ...partials.map(({ length }) => length)), overflow: 'words' };
  }
  return full.length >= 3 && full.some(({ line }) => endsInMessage(line)) ? { width, overflow: 'cut' } : null;
}

/** Joins wrapped lines, and marks cut ones with an ellipsis, before another scanner sees them. */
export class ScreenScanner implements Scanner {
  private held: { text: string; line: number; last: string } | null = null;

  constructor(
    private readonly inner: Scanner,
    private readonly screen: Screen,
  ) {}

  scan(text: string, line: number): void {
    const { held } = this;
    const { width, overflow } = this.screen;
    if (overflow === 'cut') return this.inner.scan(text.length >= width - 1 ? `${text}…` : text, line);
    if (held && held.text.length < LONGEST && this.continues(held.text, held.last, text)) {
      held.text += this.lostSpace(held.last) + text;
      held.last = text;
    } else {
      this.release();
      this.held = { text, line, last: text };
    }
  }

  end(): boolean {
    this.release();
    return this.inner.end();
  }

  private continues(record: string, last: string, next: string): boolean {
    const { width, overflow } = this.screen;
    if (!overflows(last, next, width) || (overflow === 'characters' && last.length < width - 1)) return false;
    if (opening(next) === opening(record) || /^(?:time="\d|\{"level":)/.test(next)) return false;
    return startOfLogLine(next) < 0 || !opensRecord(record.slice(0, 2 * WIDEST));
  }

  /** A space at the end of a line is often trimmed. */
  private lostSpace(last: string): string {
    const { width, overflow } = this.screen;
    const midWord = last.length === width && (overflow === 'characters' || !last.includes(' '));
    return midWord || last.endsWith(' ') ? '' : ' ';
  }

  private release(): void {
    if (this.held) this.inner.scan(this.held.text, this.held.line);
    this.held = null;
  }
}
