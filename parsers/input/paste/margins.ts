// The quoting of a mail or a chat, and the borders of k9s.
import { withoutColours } from '../envelopes/cleaning.js';
import { retyped } from './retyping.js';

const LEFT_MARGIN = /^(?:(?:> ?){1,9}|[│┃] ?)/;

/** Its indentation stays. */
export function withoutMargins(raw: string): string {
  const text = retyped(withoutColours(raw)).replace(LEFT_MARGIN, '');
  return /[│┃]\s{0,9}$/.test(text) ? text.trimEnd().slice(0, -1).trimEnd() : text;
}

/** A shell's prompt or one quoted sentence is no margin. */
export function hasMargins(head: readonly string[]): boolean {
  const isPasted = (line: string): boolean => !line.startsWith('{"') && withoutMargins(line) !== line;
  return head.filter(isPasted).length > head.filter((line) => line.trim()).length / 4;
}
