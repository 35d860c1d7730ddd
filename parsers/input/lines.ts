import { pipeline } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';
import split2 from 'split2';
import { DAMAGE, LINE_COST, MAX_LINE, MIB } from '../../src/core/limits.js';
import type { Source } from '../../src/core/record.js';
import { readBytes, refuseBomb } from './bytes.js';

export const OPENS_JSON = /^\s*(?:\{\s*(?:"|\}?$)|\[\s*(?:[[\]{"]|$))/;

export interface Lines {
  lines: string[];
  /** Some of the line after them, if that is a long line of JSON. Its last part is the first line of a later batch. */
  part?: string;
}

/** A carriage return at the end of a chunk waits for its line feed. Two come of converting a file twice. */
const ANY_LINE_END = /\r{0,2}\n|\r(?=[^\r\n]|\r[^\n])/;

/** Splitting at a string is four times as fast as at a pattern. */
const LINE_END = { [Symbol.split]: (text: string) => text.split(text.includes('\r') ? ANY_LINE_END : '\n') };

/** split2 searches its unfinished line anew with each chunk, so a line that grows past this is taken from it. */
const LONG_LINE = MIB;

function readText(source: Source, stop?: AbortSignal): AsyncIterable<string> {
  // Given more than the three bytes of a byte-order mark, it would obey a <meta charset> in the text.
  return pipeline(readBytes(source, stop), new DecodeStream({ defaultEncoding: 'utf8', maxBytes: 3 }), () => undefined);
}

/** `skip` hears of a line that is too long. It comes as a blank one, so that those after it keep their numbers. */
export async function* readLines(
  source: Source,
  skip: (why: string, line: number) => void,
  stop?: AbortSignal,
): AsyncGenerator<Lines> {
  const lines: string[] = [];
  let count = 0;
  let unfinished = 0;
  /** The beginning of a long line, unless it is JSON, which is handed on. */
  let long: { text: string; isJson: boolean } | null = null;

  function takeLine(text: string): void {
    const whole = long ? long.text + text : text;
    count++;
    long = null;
    unfinished = 0;
    if (whole.length > MAX_LINE) skip(DAMAGE.lineTooLong, count);
    lines.push(whole.length > MAX_LINE ? '' : whole);
  }

  let onLine = takeLine;
  // A mapper that returns nothing spares each line its trip through the stream.
  const splitter = split2(LINE_END, (text: string) => onLine(text), { decodeStrings: false });

  function takeUnfinished(): string {
    let taken = '';
    onLine = (text) => {
      taken = text;
    };
    splitter.write('\n');
    onLine = takeLine;
    unfinished = 0;
    return taken;
  }

  for await (const text of readText(source, stop)) {
    unfinished += text.length;
    splitter.write(text);
    refuseBomb(source, count * LINE_COST);
    const part = unfinished > LONG_LINE ? takeUnfinished() : '';
    if (part) long ??= { text: '', isJson: OPENS_JSON.test(part) };
    if (long?.isJson === false && long.text.length <= MAX_LINE) long.text += part;
    yield { lines: lines.splice(0), part: long?.isJson ? part : undefined };
  }

  const last = takeUnfinished();
  // Half a log line would pass for a whole one, with the wrong fields. JSON shows by itself where it was cut.
  const isHalf = source.truncated && !long && last.trim() !== '' && !OPENS_JSON.test(last);
  if (isHalf) skip('a line whose end is missing', count + 1);
  if (last || long) takeLine(isHalf ? '' : last);
  yield { lines };
}
