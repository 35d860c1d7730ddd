// Rows go to DuckDB a column at a time, each as one string. An appender takes a native call for every cell.
import type { DuckDBConnection } from '@duckdb/node-api';
import type { Column, Table } from './table.js';

type Type = Column<never>['type'];

/** `JSON.stringify` escapes half a surrogate pair, which DuckDB refuses. */
function wellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  return json.includes('\\ud') ? json.replace(/\\(?:\\|(ud[89a-f]..))/g, (all, half) => (half ? '\ufffd' : all)) : json;
}

/** Whatever a column's `of` gives. Its `type` says what that is. */
type Cell = unknown;

/** A figure that its column cannot hold, such as a time after 2262, is unknown. */
function asJson(value: Cell, type: Type): unknown {
  if (typeof value === 'number') return Math.abs(value) < 2 ** 53 ? value : null;
  if (typeof value === 'bigint') return value < 2n ** 63n - 1n ? String(value) : null;
  if (value === null) return null;
  if (type === 'BLOB') return Buffer.from(value as Uint8Array).toString('base64');
  return type === 'JSON' ? wellFormedJson(value) : value;
}

/** Both sides take longer over JSON than over text that is only joined. This stands for null there. */
const NULL_TEXT = '\x1e';

const isPlainText = (cell: Cell): boolean => cell === null || (cell !== NULL_TEXT && !(cell as string).includes('\n'));

/** A column's cells as one string, and the SQL expression that gives them back from a column of that `name`. */
interface Encoded {
  value: string;
  expression: string;
}

/** One value stands for cells that are all the same, unless this column has to give the number of rows. */
function encode(cells: readonly Cell[], type: Type, name: string, mayRepeat: boolean): Encoded {
  if (mayRepeat && cells.every((cell) => cell === cells[0]))
    return {
      value: jsonOf(cells.slice(0, 1), type),
      expression: typed(type, (as) => `from_json(${name}, '["${as}"]')[1]`),
    };
  const text =
    type === 'VARCHAR' && cells.every(isPlainText) && cells.map((cell) => (cell ?? NULL_TEXT) as string).join('\n');
  if (text && !text.includes('\0'))
    return { value: text, expression: `nullif(unnest(string_split(${name}, chr(10))), chr(30))` };
  return { value: jsonOf(cells, type), expression: typed(type, (as) => `unnest(from_json(${name}, '["${as}"]'))`) };
}

function jsonOf(cells: readonly Cell[], type: Type): string {
  // One row after another has the same time, and a bigint is slow to print.
  let last: { cell: Cell; json: unknown } = { cell: null, json: null };
  return wellFormedJson(
    cells.map((cell) => {
      if (cell !== last.cell) last = { cell, json: asJson(cell, type) };
      return last.json;
    }),
  );
}

/** `read` gives an expression for the cells as a type that JSON can hold. */
function typed(type: Type, read: (as: Type) => string): string {
  if (type === 'TIMESTAMP_NS') return `make_timestamp_ns(${read('BIGINT')})`;
  if (type === 'BLOB') return `from_base64(${read('VARCHAR')})`;
  return read(type === 'JSON' ? 'VARCHAR' : type);
}

/** Enough to be worth a statement, and little enough to be read within DuckDB's memory. */
const BATCH_BYTES = 4 * 2 ** 20;
const CELL_BYTES = 16;

/** Near enough. */
function sizeOf(cell: Cell): number {
  if (typeof cell !== 'object' || cell === null) return typeof cell === 'string' ? cell.length : 0;
  return 'length' in cell ? Number(cell.length) * (cell instanceof Uint8Array ? 1 : CELL_BYTES) : 16 * CELL_BYTES;
}

type InsertTarget<Item> = Pick<Table<Item>, 'name' | 'columns'>;

/** Rows that wait for a table. */
export class Rows<Item> {
  readonly #columns: (Column<Item> & { cells: Cell[] })[];
  readonly #table: string;
  #bytes = 0;

  /** The table is in `schema`; `main` holds the temporary ones. */
  constructor({ name, columns }: InsertTarget<Item>, schema: '_store' | 'main' = '_store') {
    this.#columns = columns.map((column) => ({ cells: [], ...column }));
    this.#table = `${schema}.${name}`;
  }

  /** Returns whether it is time to insert them. */
  add(item: Item): boolean {
    for (const { of, cells } of this.#columns) {
      const cell = of(item);
      cells.push(cell);
      this.#bytes += CELL_BYTES + sizeOf(cell);
    }
    return this.#bytes >= BATCH_BYTES;
  }

  /** Takes the rows at once, so that more may be added while DuckDB works. */
  async insert(connection: DuckDBConnection): Promise<void> {
    if (!this.#bytes) return;
    this.#bytes = 0;
    const encoded = this.#columns.map(({ cells, type }, i) => encode(cells.splice(0), type, `c${i}`, i > 0));
    // DuckDB would evaluate an expression of a bare parameter while it plans, which takes twice as long.
    const parameters = encoded.map((_, i) => `$${i + 1} AS c${i}`).join();
    await connection.run(
      `INSERT INTO ${this.#table} SELECT ${encoded.map(({ expression }) => expression).join()} FROM (SELECT ${parameters})`,
      encoded.map(({ value }) => value),
    );
  }
}

export async function insert<Item>(
  connection: DuckDBConnection,
  table: InsertTarget<Item>,
  items: Iterable<Item>,
  schema?: '_store' | 'main',
): Promise<void> {
  const rows = new Rows(table, schema);
  for (const item of items) if (rows.add(item)) await rows.insert(connection);
  await rows.insert(connection);
}

/** Lets DuckDB take in one batch, on a thread of its own, while the next is made. */
export class InsertQueue {
  #running = Promise.resolve();

  constructor(private readonly connection: DuckDBConnection) {}

  /** Waits for the batch before, and starts this one. */
  async start(rows: Pick<Rows<never>, 'insert'>): Promise<void> {
    await this.#running;
    this.#running = rows.insert(this.connection);
    // A failure is thrown where it is awaited.
    this.#running.catch(() => undefined);
  }

  done(): Promise<void> {
    return this.#running;
  }
}
