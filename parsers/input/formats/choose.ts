// Chooses a source's scanner by its first lines.
import type { Unwrapper } from '../envelopes/unwrapper.js';
import { shapeOf, startOfLogLine } from '../shape.js';
import { layoutOf } from './table-layout.js';
import { type Scanner, TextScanner } from './text.js';

const OPENS_YAML = /^(?:---(?:\s|$)|%YAML |(?:- +)?["']?[\w.@/-]+["']?:(?:\s|$))/;

/** As `kubectl -o kyaml` writes it: braces as in JSON, and keys that JSON would not allow. */
const OPENS_FLOW_YAML = /^(?:---\s*)?\{\s+'?(?:apiVersion|kind)'?:\s/;

export interface Formats {
  yaml?: typeof import('./yaml.js');
  table?: typeof import('./table.js');
}

/** The parsers that these first lines call for, or all of them. A clean log pays for loading neither. */
export async function loadFormats(head: readonly string[] | null): Promise<Formats> {
  return {
    yaml: !head || isYaml(head) ? await import('./yaml.js') : undefined,
    table: !head || layoutOf(head) ? await import('./table.js') : undefined,
  };
}

export function scannerFor(head: readonly string[], unwrapper: Unwrapper, { yaml, table }: Formats): Scanner {
  const layout = table && layoutOf(head);
  if (layout) return new table.TableScanner(unwrapper, layout);
  return yaml && isYaml(head) ? new yaml.YamlScanner(unwrapper) : new TextScanner(unwrapper);
}

export const opensBlockScalar = (line: string): boolean => /: [|>][+-]?\s*$/.test(line);

/** A heading such as `Logs:` opens like YAML too, so the lines after it have a say. */
function isYaml(head: readonly string[]): boolean {
  const content = head.filter((line) => !/^\s*(?:#|$)/.test(line));
  if (OPENS_FLOW_YAML.test(content.slice(0, 3).join('\n'))) return true;
  if (!OPENS_YAML.test(content[0]?.trim() ?? '')) return false;
  // In YAML, a log line comes after a key or a dash, or is indented below a key that announces a block.
  const hasBlocks = head.some(opensBlockScalar);
  const fitsYaml = (line: string): boolean =>
    (hasBlocks && line.startsWith(' ')) || /^\s*- /.test(line) || (OPENS_YAML.test(line.trim()) && !shapeOf(line));
  return !head.some((line) => /^\{(?:"|\s*$)/.test(line) || (!fitsYaml(line) && startOfLogLine(line) >= 0));
}
