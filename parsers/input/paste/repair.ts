// The one way into the repair of pasted text. Its parts guess, so they see only a small input or one that opens pasted.
import type { Unwrapper } from '../envelopes/unwrapper.js';
import { type Formats, loadFormats, opensBlockScalar, scannerFor } from '../formats/choose.js';
import { type Scanner, TextScanner } from '../formats/text.js';
import { FENCE, FenceScanner } from './fences.js';
import { hasMargins, withoutMargins } from './margins.js';
import { hasRetyping, retyped } from './retyping.js';
import { ScreenScanner, screenOf } from './wraps.js';

/** A fence inside a YAML block is that block's text. */
function isMarkdown(head: readonly string[]): boolean {
  const fence = head.findIndex((line) => FENCE.test(line));
  return fence >= 0 && !head.slice(0, fence).some(opensBlockScalar);
}

export const looksPasted = (head: readonly string[]): boolean =>
  head.some(hasRetyping) || isMarkdown(head) || hasMargins(head) || screenOf(head) !== null;

/** A scanner that undoes margins, fences, wrapped lines and retyped characters before it reads the format. */
export async function repairPaste(rawHead: readonly string[], unwrapper: Unwrapper): Promise<Scanner> {
  const margins = hasMargins(rawHead);
  const head = margins ? rawHead.map(withoutMargins) : rawHead;
  const markdown = isMarkdown(head);
  // Any block of a Markdown text may be in any format.
  const formats = await loadFormats(markdown ? null : head);
  const choose = (lines: readonly string[]): Scanner => unwrappingScanner(lines, unwrapper, formats);
  const scanner = markdown ? new FenceScanner(choose, unwrapper.sink) : choose(head);
  unwrapper.repair = (text) => retyped(text).replace(/│\s*$/, '');
  if (!margins) return scanner;
  return { scan: (text, line) => scanner.scan(withoutMargins(text), line), end: () => scanner.end() };
}

function unwrappingScanner(head: readonly string[], unwrapper: Unwrapper, formats: Formats): Scanner {
  const scanner = scannerFor(head, unwrapper, formats);
  const screen = scanner instanceof TextScanner && screenOf(head);
  return screen ? new ScreenScanner(scanner, screen) : scanner;
}
