// Feeds a source's lines to the scanner of its format.
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../../src/core/collections.js';
import { MAX_RECORD } from '../../src/core/limits.js';
import type { Source } from '../../src/core/record.js';
import type { Unwrapper } from './envelopes/unwrapper.js';
import { loadFormats, scannerFor } from './formats/choose.js';
import type { Scanner } from './formats/text.js';
import { type Lines, readLines } from './lines.js';
import { looksPasted, repairPaste } from './paste/repair.js';
import type { ScanOptions } from './records.js';

/** After each batch of lines, yields what `collect` gives: the unwrapper's sink has then been told of all they hold. */
export async function* scan<T>(
  source: Source,
  unwrapper: Unwrapper,
  collect: () => T,
  { onHead, follow }: Pick<ScanOptions, 'onHead' | 'follow'> = {},
): AsyncGenerator<T> {
  const batches = readLines(source, (why, line) => unwrapper.sink.skip(why, line), follow);
  try {
    const opening = await openingOf(batches, follow !== undefined);
    const head = headOf(opening);
    onHead?.(head);
    const scanner = joiningParts(await scannerOf(head, opening.isSmall, unwrapper));
    for (const some of [opening.batches, awaited(opening.next), batches]) {
      for await (const { lines, part } of some) {
        lines.forEach((line) => scanner.scan(line, ++source.lines));
        if (part) scanner.scanPart(part, source.lines + 1);
        yield collect();
      }
    }
    if (scanner.end()) source.truncated = true;
    if (unwrapper.end()) source.truncated = true;
    yield collect();
  } finally {
    await batches.return(undefined);
  }
}

/** The form of a source is told from this many characters. */
const HEAD = 64 * 1024;

/** Any input up to this size may be a paste, wherever in it the signs are. */
const SMALL = 256 * 1024;

interface Opening {
  batches: Lines[];
  isSmall: boolean;
  /** Asked for, and yet to come. */
  next?: Promise<IteratorResult<Lines>>;
}

/** An input that is followed shows its form in the lines that come within this time of the first. */
const OPENING_MS = 300;

async function openingOf(all: AsyncIterator<Lines>, isFollowed: boolean): Promise<Opening> {
  const batches: Lines[] = [];
  let enough: Promise<null> | undefined;
  for (let length = 0; length <= SMALL;) {
    if (isFollowed && length) enough ??= sleep(OPENING_MS, null, { ref: false });
    const asked = all.next();
    const next = await (enough ? Promise.race([asked, enough]) : asked);
    if (!next) return { batches, isSmall: false, next: asked };
    if (next.done) return { batches, isSmall: true };
    batches.push(next.value);
    length += sum(next.value.lines, (line) => line.length + 1) + (next.value.part?.length ?? 0);
  }
  return { batches, isSmall: false };
}

async function* awaited(next: Opening['next']): AsyncGenerator<Lines> {
  const result = await next;
  if (result && !result.done) yield result.value;
}

function headOf({ batches }: Opening): string[] {
  const head: string[] = [];
  let length = 0;
  for (const line of batches.flatMap(({ lines }) => lines)) {
    if (length > HEAD) break;
    head.push(line);
    length += line.length + 1;
  }
  return head;
}

async function scannerOf(head: readonly string[], isSmall: boolean, unwrapper: Unwrapper): Promise<Scanner> {
  if (isSmall || looksPasted(head)) return repairPaste(head, unwrapper);
  return scannerFor(head, unwrapper, await loadFormats(head));
}

/** Only JSON is scanned in parts. Any other scanner gets the whole line, if that is within the limit of a record. */
function joiningParts(scanner: Scanner): Required<Scanner> {
  if (scanner.scanPart) return scanner as Required<Scanner>;
  let parts = '';
  return {
    scanPart(text) {
      if (parts.length <= MAX_RECORD) parts += text;
    },
    scan(text, line) {
      scanner.scan(parts + text, line);
      parts = '';
    },
    end: () => scanner.end(),
  };
}
