import { finished } from 'node:stream/promises';
import split2 from 'split2';
import type { Source } from '../../src/domain/record.js';
import { readBytes } from './bytes.js';
import { UnusableInput } from './files.js';

const BATCH_BYTES = 64 * 1024;
const MAX_LINE_MIB = 256;

/** The lines of a source, in batches. The first batch is large enough to tell the format by. */
export async function* readLines(source: Source): AsyncGenerator<string[]> {
  const lines: string[] = [];
  const splitter = split2('\n', (line: string) => void lines.push(line)).resume();
  const split = (bytes: Buffer[]): Promise<unknown> =>
    new Promise((written) => splitter.write(Buffer.concat(bytes), written));

  // Bytes wait until a line ends in them, since split2 searches an unfinished line anew at each write.
  const waiting: Buffer[] = [];
  let size = 0;
  for await (const chunk of readBytes(source)) {
    waiting.push(chunk);
    size += chunk.length;
    if (size > MAX_LINE_MIB * 2 ** 20) throw new UnusableInput(source.path, `has a line of over ${MAX_LINE_MIB} MiB`);
    if (size < BATCH_BYTES || !chunk.includes('\n')) continue;
    await split(waiting.splice(0));
    size = 0;
    yield lines.splice(0);
  }

  await split(waiting);
  const ended = lines.length;
  await finished(splitter.end());
  // Half a log line would pass for a whole one, with the wrong fields. JSON shows by itself where it was cut.
  if (source.truncated && !/^\s*[[{]/.test(lines[ended] ?? '')) lines.length = ended;
  yield lines;
}
