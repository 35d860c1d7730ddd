import { nestsTooDeeply } from '../../src/domain/json.js';
import type { InputRecord, Source } from '../../src/domain/record.js';
import { NESTED_TOO_DEEPLY } from './limits.js';
import { readLines } from './lines.js';
import { mask } from './mask.js';
import { Search, type Sink } from './payloads.js';
import { timeFor } from './postmark.js';
import { TextScanner, type Scanner } from './scanner.js';
import { shapeOf, startOfLogLine } from './shape.js';

const PLACES_KEPT = 5;
const OPENS_YAML = /^(?:---(?:\s|$)|%YAML |(?:- +)?["']?[\w.@/-]+["']?:(?:\s|$))/;

export const newSource = (id: number, path: string, role: Source['role']): Source => ({
  id,
  path,
  role,
  lines: 0,
  records: 0,
  skipped: 0,
  skippedAt: [],
  unrelated: 0,
  truncated: false,
  end: null,
});

/** Counts something that was not understood. Decoders report later than scanners, hence the sorting. */
export function skip(source: Source, why: string, line: number): void {
  source.skipped++;
  if (line >= (source.skippedAt[PLACES_KEPT - 1]?.line ?? Infinity)) return;
  source.skippedAt = [...source.skippedAt, { line, why }].sort((a, b) => a.line - b.line).slice(0, PLACES_KEPT);
}

/** The masked records of a source, in batches. Keeps its account of lines, of what is skipped and of a cut. */
export async function* readRecords(source: Source): AsyncGenerator<InputRecord[]> {
  const records: InputRecord[] = [];
  let count = 0;
  const sink: Sink = {
    payload(found, mark) {
      const { line, origin } = mark;
      if (nestsTooDeeply(found)) return skip(source, NESTED_TOO_DEEPLY, line);
      try {
        const content = mask(typeof found === 'string' ? detached(found) : found);
        records.push({ source: source.id, line, record: ++count, content, time: timeFor(content, mark), origin });
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        skip(source, NESTED_TOO_DEEPLY, line);
      }
    },
    skip: (why, line) => skip(source, why, line),
  };

  const search = new Search(sink);
  let scanner: Scanner | undefined;
  for await (const { lines, part } of readLines(source, (why, line) => skip(source, why, line))) {
    scanner ??= await scannerFor(lines, search);
    for (const line of lines) scanner.scan(line, ++source.lines);
    if (part) scanner.scanPart(part, source.lines + 1);
    yield records.splice(0);
  }
  if (scanner?.end()) source.truncated = true;
  if (search.end()) source.truncated = true;
  yield records;
}

/** Tells the format by the first lines. */
async function scannerFor(head: string[], search: Search): Promise<Scanner> {
  return isYaml(head) ? new (await import('./yaml.js')).YamlScanner(search) : new TextScanner(search);
}

/** A heading such as `Logs:` opens like YAML too, so the lines after it have a say. */
function isYaml(head: string[]): boolean {
  const first = head.find((line) => !/^\s*(?:#|$)/.test(line)) ?? '';
  if (!OPENS_YAML.test(first.trim())) return false;
  // In YAML, a log line comes after a key or a dash, or is indented below a key that announces a block.
  const hasBlocks = head.some((line) => /: [|>][+-]?\s*$/.test(line));
  const fitsYaml = (line: string): boolean =>
    (hasBlocks && line.startsWith(' ')) || /^\s*- /.test(line) || (OPENS_YAML.test(line.trim()) && !shapeOf(line));
  return !head.some((line) => line.startsWith('{"') || (!fitsYaml(line) && startOfLogLine(line) >= 0));
}

/** A copy. V8 keeps a whole batch alive for as long as any slice of it is, and observations are kept for long. */
const detached = (text: string): string => ` ${text}`.slice(1);
