// Rows go to DuckDB a column at a time, each as one text. An appender takes a native call for every cell.
import { sum } from '../core/collections.js';
import type { Column } from './table.js';

type Type = Column<never>['type'];

/**
 * A column's cells: one that stands for all, or their joined UTF-8. Bytes wait outside the heap, where they cost the
 * collector nothing, and DuckDB checks them once, but a text each time that it copies it.
 */
type EncodedColumn = string | Uint8Array;

/** Plain data that keeps none of its items alive. */
export interface EncodedRows {
  count: number;
  columns: EncodedColumn[];
}

/** Enough to be worth a statement. DuckDB holds several copies of a batch while it reads it. */
export const BATCH_BYTES = 2 ** 20;

/** As the size of rows is known only once they are encoded, few are taken at once. */
const MOST_ROWS = 512;

export const bytesOf = ({ count, columns }: EncodedRows): number =>
  sum(columns, (cells) => (typeof cells === 'string' ? (cells.length + 1) * count : cells.length));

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
    text = textOf(cell);
    return text;
  });
  return runs === 1 ? text : Buffer.from(texts.join(separatorOf(type)));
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
): { query: string; values: Buffer[] } {
  const joined = columns.map(({ type }, i) =>
    joinColumn(
      type,
      batch.map(({ count, columns }) => ({ count, cells: columns[i] as EncodedColumn })),
    ),
  );
  // Given a parameter of no stated type, or one within `nullif`, DuckDB plans anew with its value, and copies it often.
  const cells = joined.map((column, i) => `${splitOf(column, `decode($${i + 1}::BLOB)`)} AS c${i}`);
  const typed = joined.map((column, i) => typedOf(column, `c${i}`));
  const copies = joined.every(({ same }) => same) ? ` FROM range(${sum(batch, ({ count }) => count)})` : '';
  return {
    query: `SELECT ${typed.join()} FROM (SELECT ${cells.join()}${copies})`,
    values: joined.map(({ bytes }) => bytes),
  };
}

interface JoinedColumn {
  type: Type;
  bytes: Buffer;
  /** One cell stands for all. */
  same: boolean;
}

function joinColumn(type: Type, pieces: readonly { count: number; cells: EncodedColumn }[]): JoinedColumn {
  const first = pieces[0]?.cells;
  if (typeof first === 'string' && pieces.every(({ cells }) => cells === first))
    return { type, bytes: Buffer.from(first), same: true };
  const separator = Buffer.from(separatorOf(type));
  const parts = pieces.flatMap(({ count, cells }) =>
    typeof cells === 'string' ? Buffer.from((cells + separatorOf(type)).repeat(count)) : [cells, separator],
  );
  return { type, bytes: Buffer.concat(parts).subarray(0, -1), same: false };
}

/** An expression for a column's cells, from one for its text. */
function splitOf({ type, same }: JoinedColumn, text: string): string {
  if (isLines(type)) return same ? text : `unnest(string_split(${text}, chr(10)))`;
  const parsed = type === 'TIMESTAMP_NS' ? 'BIGINT' : type;
  return same ? `from_json(${text}, '"${parsed}"')` : `unnest(from_json('[' || ${text} || ']', '["${parsed}"]'))`;
}

/** An expression for the value that a cell stands for. */
function typedOf({ type, bytes }: JoinedColumn, cell: string): string {
  if (type === 'TIMESTAMP_NS') return `make_timestamp_ns(${cell})`;
  const text =
    isLines(type) && bytes.includes(ESCAPE)
      ? `replace(replace(nullif(${cell}, '${ESCAPE}'), '${ESCAPE}n', chr(10)), '${ESCAPE}e', '${ESCAPE}')`
      : cell;
  return type === 'BLOB' ? `from_base64(${text})` : text;
}
