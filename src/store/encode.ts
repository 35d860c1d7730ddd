// Rows go to DuckDB a column at a time, each as one text. An appender takes a native call for every cell.
import { sum } from '../core/collections.js';
import type { Column } from './table.js';

type Type = Column<never>['type'];

/** A column's cells, joined. If they are all the `same`, one stands for the rest. */
interface EncodedColumn {
  text: string;
  same: boolean;
}

/** Plain data that keeps none of its items alive. */
export interface EncodedRows {
  count: number;
  columns: EncodedColumn[];
}

/** Enough to be worth a statement, and little enough to be read within DuckDB's memory. */
export const BATCH_BYTES = 4 * 2 ** 20;

/** As the size of rows is known only once they are encoded, few are taken at once. */
const MOST_ROWS = 512;

export const bytesOf = ({ count, columns }: EncodedRows): number =>
  sum(columns, ({ text, same }) => (text.length + 1) * (same ? count : 1));

/** In pieces that fit a batch, unless one row is larger. */
export function encodeRows<Item>(columns: readonly Column<Item>[], items: readonly Item[]): EncodedRows[] {
  const count = items.length;
  if (!count) return [];
  if (count <= MOST_ROWS) {
    const rows = { count, columns: columns.map((column) => encodeColumn(column, items)) };
    if (count === 1 || bytesOf(rows) <= BATCH_BYTES) return [rows];
  }
  return [items.slice(0, count >> 1), items.slice(count >> 1)].flatMap((half) => encodeRows(columns, half));
}

/** Both sides take longer over JSON than over lines, so these types go as one line for each cell. */
const isLines = (type: Type): boolean => type === 'VARCHAR' || type === 'JSON' || type === 'BLOB';

const separatorOf = (type: Type): string => (isLines(type) ? '\n' : ',');

function encodeColumn<Item>({ type, of }: Column<Item>, items: readonly Item[]): EncodedColumn {
  const textOf = isLines(type) ? asLine : asJson;
  let last: unknown;
  let text = '';
  let runs = 0;
  // One row after another has the same cell, and a bigint is slow to print.
  const texts = items.map((item) => {
    const cell = of(item);
    if (runs && cell === last) return text;
    runs++;
    last = cell;
    return (text = textOf(cell));
  });
  return runs === 1 ? { text, same: true } : { text: texts.join(separatorOf(type)), same: false };
}

/** A figure that its column cannot hold, such as a time after 2262, is unknown. */
function asJson(cell: unknown): string {
  if (typeof cell === 'number') return Math.abs(cell) < 2 ** 53 ? String(cell) : 'null';
  if (typeof cell === 'bigint') return cell < 2n ** 63n - 1n ? String(cell) : 'null';
  return wellFormedJson(cell ?? null);
}

/** `JSON.stringify` escapes half a surrogate pair, which DuckDB refuses. */
function wellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  return json.includes('\\ud') ? json.replace(/\\(?:\\|(ud[89a-f]..))/g, (all, half) => (half ? '\ufffd' : all)) : json;
}

/** Alone it is null. Before `n` it is a line feed, and before `e` itself. */
const ESCAPE = '\x1e';

function asLine(cell: unknown): string {
  if (cell === null || cell === undefined) return ESCAPE;
  if (cell instanceof Uint8Array) return Buffer.from(cell).toString('base64');
  if (typeof cell !== 'string') return wellFormedJson(cell);
  if (!cell.includes('\n') && !cell.includes(ESCAPE)) return cell;
  return cell.replaceAll(ESCAPE, `${ESCAPE}e`).replaceAll('\n', `${ESCAPE}n`);
}

/** A query that gives the rows back, and its parameters. */
export function queryOf(
  columns: readonly Pick<Column<never>, 'type'>[],
  batch: readonly EncodedRows[],
): { sql: string; values: Buffer[] } {
  const joined = columns.map(({ type }, i) => {
    const pieces = batch.map(({ count, columns }) => ({ count, ...(columns[i] as EncodedColumn) }));
    const first = pieces[0]?.text ?? '';
    if (pieces.every(({ text, same }) => same && text === first)) return { type, text: first, same: true };
    const separator = separatorOf(type);
    const texts = pieces.map(({ text, same, count }) => (same ? (text + separator).repeat(count - 1) + text : text));
    return { type, text: texts.join(separator), same: false };
  });
  const cells = joined.map(({ type, ...column }, i) => cellsOf(type, column, `decode(c${i})`));
  // DuckDB would evaluate an expression of a bare parameter while it plans, which takes twice as long.
  const parameters = joined.map((_, i) => `$${i + 1} AS c${i}`);
  const copies = joined.every(({ same }) => same) ? `, range(${sum(batch, ({ count }) => count)})` : '';
  return {
    sql: `SELECT ${cells.join()} FROM (SELECT ${parameters.join()})${copies}`,
    // DuckDB checks the UTF-8 of a text each time that it copies it, and that of bytes only as it decodes them.
    values: joined.map(({ type, text }) => Buffer.from(isLines(type) ? text : `[${text}]`)),
  };
}

/** An expression for a column's cells, from one for its text. */
function cellsOf(type: Type, { text, same }: EncodedColumn, source: string): string {
  const each = (list: string): string => (same ? `${list}[1]` : `unnest(${list})`);
  if (type === 'TIMESTAMP_NS') return `make_timestamp_ns(${each(`from_json(${source}, '["BIGINT"]')`)})`;
  if (!isLines(type)) return each(`from_json(${source}, '["${type}"]')`);
  const line = same ? source : `unnest(string_split(${source}, chr(10)))`;
  const cell = text.includes(ESCAPE)
    ? `replace(replace(nullif(${line}, '${ESCAPE}'), '${ESCAPE}n', chr(10)), '${ESCAPE}e', '${ESCAPE}')`
    : line;
  return type === 'BLOB' ? `from_base64(${cell})` : cell;
}
