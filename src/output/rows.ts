// A query's result as text, piece by piece, so that its size does not matter.
import type { Cell, QueryResult } from '../core/rows.js';
import { plural } from '../core/words.js';
import { printable, printableJson } from './printable.js';

export const ROW_FORMATS = { table, json, csv, markdown } satisfies Record<
  string,
  (rows: QueryResult) => AsyncGenerator<string>
>;

export type RowFormat = keyof typeof ROW_FORMATS;

/** A longer cell is printed whole, and pushes the rest of its own row along. */
const WIDEST_COLUMN = 60;

/** The first batch sets the widths of the columns. */
async function* table({ columns, batches }: QueryResult): AsyncGenerator<string> {
  let layout: ColumnLayout | undefined;
  let count = 0;
  for await (const rows of batches) {
    if (!layout) {
      layout = layOut(columns, rows);
      yield layout.heading;
    }
    yield rows.map(layout.line).join('');
    count += rows.length;
  }
  yield `${layout ? '' : layOut(columns, []).heading}(${plural(count, 'row')})\n`;
}

interface ColumnLayout {
  heading: string;
  line: (row: readonly Cell[]) => string;
}

function layOut(columns: readonly string[], sample: readonly Cell[][]): ColumnLayout {
  const shown = (cell: Cell): string => (cell === null ? 'NULL' : printable(textOf(cell)));
  const shapes = columns.map((name, index) => {
    const cells = sample.map((row) => row[index] ?? null);
    const widest = Math.max(...[name, ...cells].map((cell) => shown(cell).length));
    return { width: Math.min(widest, WIDEST_COLUMN), numeric: cells.some(isNumber) };
  });
  const line = (row: readonly Cell[]): string => {
    const cells = shapes.map(({ width, numeric }, i) => shown(row[i] ?? null)[numeric ? 'padStart' : 'padEnd'](width));
    return `${cells.join('  ').trimEnd()}\n`;
  };
  return { heading: line(columns) + line(shapes.map(({ width }) => '-'.repeat(width))), line };
}

async function* json({ columns, batches }: QueryResult): AsyncGenerator<string> {
  let before = '\n';
  yield '[';
  for await (const rows of batches) {
    yield before + rows.map((row) => objectOf(columns.map((name, i) => [name, row[i] ?? null]))).join(',\n');
    before = ',\n';
  }
  yield '\n]\n';
}

async function* csv({ columns, batches }: QueryResult): AsyncGenerator<string> {
  const line = (row: readonly Cell[]): string => `${row.map(csvCell).join(',')}\n`;
  yield line(columns);
  for await (const rows of batches) yield rows.map(line).join('');
}

function csvCell(cell: Cell): string {
  if (cell === null) return '';
  if (isNumber(cell)) return String(cell);
  const text = textOf(cell);
  // A spreadsheet runs a cell that begins like a formula, even in quotes.
  const inert = (/^\s*[=+\-@]/.test(text) ? "'" : '') + text.split('\n').map(printable).join('\n');
  return /^$|[",;\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

async function* markdown({ columns, batches }: QueryResult): AsyncGenerator<string> {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |\n`;
  yield line(columns.map(markdownCell)) + line(columns.map(() => '---'));
  for await (const rows of batches) yield rows.map((row) => line(row.map(markdownCell))).join('');
}

/** What opens markup, a bare link or a mention. An underscore inside a word opens nothing. */
const MARKUP = /[\\`*~|[\]<>&$@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi;

const markdownCell = (cell: Cell): string => (cell === null ? '' : printable(textOf(cell)).replace(MARKUP, '\\$&'));

const isNumber = (cell: Cell): cell is number | bigint => typeof cell === 'number' || typeof cell === 'bigint';

const textOf = (cell: Cell): string => (typeof cell === 'string' ? cell : jsonOf(cell));

/** `JSON.stringify` has no way to write a bigint. */
function jsonOf(cell: Cell): string {
  if (typeof cell === 'bigint') return String(cell);
  if (Array.isArray(cell)) return `[${cell.map(jsonOf).join(',')}]`;
  if (cell !== null && typeof cell === 'object') return objectOf(Object.entries(cell));
  return printableJson(cell);
}

const objectOf = (entries: readonly [string, Cell][]): string =>
  `{${entries.map(([key, cell]) => `${jsonOf(key)}:${jsonOf(cell)}`).join(',')}}`;
