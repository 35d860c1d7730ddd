// Chooses a source's scanner by its first lines, so that a clean log pays nothing for the forms that it is not in.
import type { Unwrapper } from '../envelopes/unwrapper.js';
import { FENCE, FenceScanner } from '../paste/fences.js';
import { hasMargins, withoutMargins } from '../paste/tidy.js';
import { ScreenScanner, screenOf } from '../paste/wraps.js';
import { shapeOf, startOfLogLine } from '../shape.js';
import { layoutOf } from './table-layout.js';
import { type Scanner, TextScanner } from './text.js';

const OPENS_YAML = /^(?:---(?:\s|$)|%YAML |(?:- +)?["']?[\w.@/-]+["']?:(?:\s|$))/;

interface Parsers {
  yaml?: typeof import('./yaml.js');
  table?: typeof import('./table.js');
}

export async function scannerFor(raw: string[], unwrapper: Unwrapper): Promise<Scanner> {
  const margins = hasMargins(raw);
  const head = margins ? raw.map(withoutMargins) : raw;
  // Any block of a Markdown text may be in any format.
  const fenced = head.some((line) => FENCE.test(line)) && !head.some(opensBlockScalar);
  const parsers: Parsers = {
    yaml: fenced || isYaml(head) ? await import('./yaml.js') : undefined,
    table: fenced || layoutOf(head) ? await import('./table.js') : undefined,
  };
  const choose = (lines: string[]): Scanner => formatOf(lines, unwrapper, parsers);
  const scanner = fenced ? new FenceScanner(choose, unwrapper.sink) : choose(head);
  if (!margins) return scanner;
  return {
    scan: (text, line) => scanner.scan(withoutMargins(text), line),
    scanPart: (text, line) => scanner.scanPart(text, line),
    end: () => scanner.end(),
  };
}

function formatOf(head: string[], unwrapper: Unwrapper, { yaml, table }: Parsers): Scanner {
  const layout = layoutOf(head);
  if (table && layout) return new table.TableScanner(unwrapper, layout);
  if (yaml && isYaml(head)) return new yaml.YamlScanner(unwrapper);
  const screen = screenOf(head);
  return screen ? new ScreenScanner(new TextScanner(unwrapper), screen) : new TextScanner(unwrapper);
}

const opensBlockScalar = (line: string, index: number, head: string[]): boolean =>
  /: [|>][+-]?\s*$/.test(line) && !head.slice(0, index).some((earlier) => FENCE.test(earlier));

/** A heading such as `Logs:` opens like YAML too, so the lines after it have a say. */
function isYaml(head: string[]): boolean {
  const first = head.find((line) => !/^\s*(?:#|$)/.test(line)) ?? '';
  if (!OPENS_YAML.test(first.trim())) return false;
  // In YAML, a log line comes after a key or a dash, or is indented below a key that announces a block.
  const hasBlocks = head.some(opensBlockScalar);
  const fitsYaml = (line: string): boolean =>
    (hasBlocks && line.startsWith(' ')) || /^\s*- /.test(line) || (OPENS_YAML.test(line.trim()) && !shapeOf(line));
  return !head.some((line) => /^\{(?:"|\s*$)/.test(line) || (!fitsYaml(line) && startOfLogLine(line) >= 0));
}
