import { StringDecoder } from 'node:string_decoder';
import type { Source } from '../../src/domain/record.js';
import { readBytes } from './bytes.js';
import { UnusableInput } from './files.js';

const BATCH_LENGTH = 64 * 1024;
/** A line of JSON that grows past this is handed on in parts. */
const LONG_LINE = 2 ** 20;
const MAX_LINE_MIB = 256;

export const OPENS_JSON = /^\s*(?:\{\s*(?:"|\}?$)|\[\s*(?:[[\]{"]|$))/;

export interface Lines {
  lines: string[];
  /** Some of the line after them, if that is long. Its last part comes as the first line of a later batch. */
  part?: string;
}

/** The lines of a source, in batches. The first batch is large enough to tell the format by. */
export async function* readLines(source: Source): AsyncGenerator<Lines> {
  const decoder = new StringDecoder();
  let waiting = '';
  let length = 0;
  let inParts = false;
  let lines: string[] = [];
  for await (const chunk of readBytes(source)) {
    const text = decoder.write(chunk);
    const [first = '', ...rest] = text.split('\n');
    const wasShort = waiting.length <= LONG_LINE;
    waiting += first;
    length += text.length;
    if (rest.length > 0) {
      lines = lines.concat(waiting, rest);
      waiting = lines.pop() ?? '';
      inParts = false;
    } else if (wasShort && waiting.length > LONG_LINE && OPENS_JSON.test(waiting)) inParts = true;
    if (waiting.length > MAX_LINE_MIB * 2 ** 20) {
      throw new UnusableInput(source.path, `has a line of over ${MAX_LINE_MIB} MiB`);
    }

    if (inParts) {
      yield { lines: lines.splice(0), part: waiting };
      waiting = '';
    } else if (length >= BATCH_LENGTH && lines.length > 0) {
      yield { lines: lines.splice(0) };
      length = 0;
    }
  }

  waiting += decoder.end();
  // Half a log line would pass for a whole one, with the wrong fields. JSON shows by itself where it was cut.
  if (inParts || (source.truncated ? OPENS_JSON.test(waiting) : waiting !== '')) lines.push(waiting);
  yield { lines };
}
