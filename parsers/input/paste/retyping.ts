// Undoes what terminals, chats, editors and spreadsheets do to a line that is pasted through them.
import { stripVTControlCharacters } from 'node:util';

const TYPED_COLOUR = /(?:\^\[|␛)\[[\d;]{0,20}[mK]/g;
const NO_BREAK_SPACE = /[\u00a0\u2007\u202f]/g;
const FIRST_QUOTE = /["“”„]|&(?:quot|#34|#x22);/;
const DOUBLED = /(?:\btime=|\{ ?)""\w/;
/** What `html/template` and its like write. Where quotes were escaped, so were these. */
const ENTITY = /&(quot|#34|#x22|apos|#39|#x27|lt|gt|amp|nbsp);/g;
const ENTITIES: Record<string, string> = { apos: "'", '#39': "'", '#x27': "'", lt: '<', gt: '>', amp: '&', nbsp: ' ' };

function withoutColours(text: string): string {
  const plain = text.includes('\x1b') ? stripVTControlCharacters(text) : text;
  return plain.replace(TYPED_COLOUR, '');
}

/** Quotes within a properly quoted value are its own, so only a line that opens with a damaged one is mended. */
function retyped(raw: string): string {
  const text = raw.replace(NO_BREAK_SPACE, ' ');
  const quote = (text.startsWith('time=') && / msg=([“„])/.exec(text)?.[1]) || FIRST_QUOTE.exec(text)?.[0];
  if (!quote || quote === '"') return text;
  return quote.startsWith('&')
    ? text.replace(ENTITY, (_, name: string) => ENTITIES[name] ?? '"')
    : text.replace(/[“”„]/g, '"').replace(/[‘’]/g, "'");
}

/** A cell that has lost its table: what precedes it becomes a prefix, and it ends at its closing quote, if any. */
function undoubled(text: string): string {
  const start = text.search(DOUBLED);
  if (start < 0 || /\{\s*"[^"]/.test(text.slice(0, start))) return text;
  const cell = text.slice(start).replace(/""|".*/gs, (quotes) => (quotes === '""' ? '"' : ''));
  return text.slice(0, start).replaceAll('"', ' ') + cell;
}

export function tidied(raw: string): string {
  const text = undoubled(retyped(withoutColours(raw))).trim();
  return text.endsWith('│') ? text.slice(0, -1).trimEnd() : text;
}

const LEFT_MARGIN = /^(?:(?:> ?){1,9}|[│┃] ?)/;

/** A line without the quoting of a mail or a chat, or the borders of k9s. Its indentation stays. */
export function withoutMargins(raw: string): string {
  const text = retyped(withoutColours(raw)).replace(LEFT_MARGIN, '');
  return /[│┃]\s{0,9}$/.test(text) ? text.trimEnd().slice(0, -1).trimEnd() : text;
}

/** A shell's prompt or one quoted sentence is no margin. */
export function hasMargins(head: readonly string[]): boolean {
  const isPasted = (line: string): boolean => !line.startsWith('{"') && withoutMargins(line) !== line;
  return head.filter(isPasted).length > head.filter((line) => line.trim()).length / 4;
}

/** Matches the prefixes that differ from this one in their numbers alone. grep marks context with a dash. */
export const prefixesLike = (prefix: string): RegExp =>
  new RegExp(
    `^${prefix.replace(/\d+|\s+|\W/g, (part) => {
      if (/\d/.test(part)) return '\\d+';
      if (/\s/.test(part)) return '\\s+';
      return /[:-]/.test(part) ? '[:-]' : `\\${part}`;
    })}`,
  );
