// Tells a table by its first lines, without loading a parser for it.
import { shapeOf } from '../shape.js';

export interface TableLayout {
  delimiter: string;
  /** Its text, as it may come again where exports were joined. */
  header: string | null;
}

const DELIMITERS = [',', ';', '\t'];
const LINES_SEEN = 30;
export const SEPARATOR_LINE = /^"?sep=(.)"?\s*$/i;
const COLUMN_NAME = /^(?:[\p{L}@_#][\p{L}\d@_ .()[\]/#-]{0,200})?$/u;
const USUAL_NAME = /time|date|line|message|msg|log|payload|content|raw|body|verb|kind|request|object/i;
/** A quoted cell that holds a log line or JSON, or that follows a time. */
const TELLING_CELL = /(?:^|([,;\t]))"(?:[^",;\t]{0,200}[={] ?""\w|\{\s*$)|^"?\d{4}-[\d:.TZ +-]{15,35}"?([,;])"/;

/** A title can pass for a header too, but it has fewer names. */
function namesIn(line: string, delimiter: string): number {
  const names = line.split(delimiter).map((name) => name.trim().replace(/^"(.*)"$/, '$1'));
  return USUAL_NAME.test(line) && names.every((name) => COLUMN_NAME.test(name)) ? names.filter(Boolean).length : 0;
}

/** Null if the lines are no table. */
export function layoutOf(head: readonly string[]): TableLayout | null {
  const lines = head
    .slice(0, LINES_SEEN)
    .map((line) => line.slice(0, 2 ** 16).trimEnd())
    .filter((line) => /[^\s,;"]/.test(line));
  if (lines.some((line) => /^(?:\{\s*(?:"[^"]|$)|\[\s*(?:[{[]|$))/.test(line))) return null;
  const stated = SEPARATOR_LINE.exec(lines[0] ?? '')?.[1];
  const firstRow = lines.findIndex((line) => TELLING_CELL.test(line) || shapeOf(line));
  if (shapeOf(lines[firstRow] ?? '')) return null;

  let best: (TableLayout & { names: number }) | null = null;
  for (const [index, header] of lines.slice(0, firstRow < 0 ? undefined : firstRow).entries()) {
    for (const delimiter of stated ? [stated] : DELIMITERS) {
      const names = namesIn(header, delimiter);
      const row = lines[index + 1] ?? '';
      const fits = row.split(delimiter).length >= names || (row.includes(delimiter) && row.includes('"'));
      if (names > (best?.names ?? 1) && fits) best = { delimiter, header, names };
    }
  }
  if (best) return { delimiter: best.delimiter, header: best.header };

  const [cell, before, after] = TELLING_CELL.exec(lines[firstRow] ?? '') ?? [];
  if (!cell) return null;
  const following = /[^"](?:"")*"([,;\t])[^"]*$/.exec(lines[firstRow]?.slice(-200) ?? '')?.[1];
  return { delimiter: stated ?? before ?? after ?? following ?? ',', header: null };
}
