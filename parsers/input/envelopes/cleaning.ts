// What terminals and spreadsheets leave in a log of any size: colour codes, and doubled quotes.
import { stripVTControlCharacters } from 'node:util';

const TYPED_COLOUR = /(?:\^\[|␛)\[[\d;]{0,20}[mK]/g;
const DOUBLED = /(?:\btime=|\{ ?)""\w/;

export function withoutColours(text: string): string {
  const plain = text.includes('\x1b') ? stripVTControlCharacters(text) : text;
  return plain.replace(TYPED_COLOUR, '');
}

/** A cell that has lost its table: what precedes it becomes a prefix, and it ends at its closing quote, if any. */
export function undoubled(text: string): string {
  const start = text.search(DOUBLED);
  if (start < 0 || /\{\s*"[^"]/.test(text.slice(0, start))) return text;
  const cell = text.slice(start).replace(/""|".*/gs, (quotes) => (quotes === '""' ? '"' : ''));
  return text.slice(0, start).replaceAll('"', ' ') + cell;
}
