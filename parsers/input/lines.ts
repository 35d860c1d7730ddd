import split2 from 'split2';
import { DAMAGE, LINE_COST, MAX_LINE, MIB } from '../../src/core/limits.js';
import type { Source } from '../../src/core/record.js';
import { refuseBomb } from './bytes.js';
import { readText } from './encoding.js';

const BATCH_LENGTH = 64 * 1024;
/** A line of JSON that grows past this is handed on in parts. */
const LONG_LINE = MIB;

export const OPENS_JSON = /^\s*(?:\{\s*(?:"|\}?$)|\[\s*(?:[[\]{"]|$))/;

export interface Lines {
  lines: string[];
  /** Some of the line after them, if that is long. Its last part comes as the first line of a later batch. */
  part?: string;
}

/**
 * The lines of a source, in batches. The first batch is large enough to tell the format by.
 * `skip` hears of a line that is too long. It comes as a blank one, so that those after it keep their numbers.
 */
export async function* readLines(source: Source, skip: (why: string, line: number) => void): AsyncGenerator<Lines> {
  const lines: string[] = [];
  let count = 0;
  // A mapper that returns nothing spares each line its trip through the stream.
  const keep = (line: string): void => {
    lines.push(line);
    count++;
  };
  const splitter = split2('\n', keep, { decodeStrings: false });

  // The unfinished line is kept from split2, which would scan it again with each chunk, and drop it in silence.
  let waiting = '';
  let fate: 'whole' | 'in parts' | 'dropped' = 'whole';
  let batched = 0;
  for await (const text of readText(source)) {
    const ending = text.indexOf('\n');
    const wasShort = waiting.length <= LONG_LINE;
    if (fate !== 'dropped') waiting += ending < 0 ? text : text.slice(0, ending);
    if (wasShort && waiting.length > LONG_LINE && OPENS_JSON.test(waiting)) fate = 'in parts';
    if (waiting.length > MAX_LINE) {
      skip(DAMAGE.lineTooLong, count + 1);
      [waiting, fate] = ['', 'dropped'];
    }

    if (ending >= 0) {
      const rest = text.lastIndexOf('\n') + 1;
      // Joining the two would copy the whole chunk.
      splitter.write(`${waiting}\n`);
      await new Promise((written) => splitter.write(text.slice(ending + 1, rest), written));
      [waiting, fate] = [text.slice(rest), 'whole'];
    }
    refuseBomb(source, count * LINE_COST);
    batched += text.length;
    if (fate === 'in parts') {
      yield { lines: lines.splice(0), part: waiting };
      waiting = '';
    } else if (batched >= BATCH_LENGTH && lines.length > 0) {
      yield { lines: lines.splice(0) };
      batched = 0;
    }
  }

  if (fate !== 'whole' || waiting !== '') {
    // Half a log line would pass for a whole one, with the wrong fields. JSON shows by itself where it was cut.
    const isHalf = source.truncated && fate === 'whole' && !OPENS_JSON.test(waiting);
    if (isHalf && waiting.trim()) skip('a line whose end is missing', count + 1);
    lines.push(isHalf ? '' : waiting);
  }
  yield { lines };
}
