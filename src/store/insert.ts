// Rows go to DuckDB a column at a time, each as one JSON array. An appender takes a native call for every cell.
import type { DuckDBConnection } from '@duckdb/node-api';
import type { Column, Table } from './table.js';

type Type = Column<never>['type'];
type StoredCell = NonNullable<ReturnType<Column<never>['of']>>;

/** `JSON.stringify` escapes half a surrogate pair, which DuckDB refuses. */
function wellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  return json.includes('\\ud') ? json.replace(/\\(?:\\|(ud[89a-f]..))/g, (all, half) => (half ? '\ufffd' : all)) : json;
}

/** A figure that its column cannot hold, such as a time after 2262, is unknown. */
function asJson(value: StoredCell, type: Type): unknown {
  if (typeof value === 'number') return Math.abs(value) < 2 ** 53 ? value : null;
  if (typeof value === 'bigint') return value < 2n ** 63n - 1n ? String(value) : null;
  if (type === 'BLOB') return Buffer.from(value as Uint8Array).toString('base64');
  return type === 'JSON' ? wellFormedJson(value) : value;
}

/** An SQL expression for the cells in a parameter. */
function cellsIn(parameter: string, type: Type): string {
  const each = (as: Type): string => `unnest(from_json(${parameter}, '["${as}"]'))`;
  if (type === 'TIMESTAMP_NS') return `make_timestamp_ns(${each('BIGINT')})`;
  if (type === 'BLOB') return `from_base64(${each('VARCHAR')})`;
  return each(type === 'JSON' ? 'VARCHAR' : type);
}

/** Enough to be worth a statement, and little enough to be read within DuckDB's memory. */
const BATCH_BYTES = 4 * 2 ** 20;
const CELL_BYTES = 16;

type InsertTarget<Item> = Pick<Table<Item>, 'name' | 'columns'>;

/** Rows that wait for a table. They hold on to nothing of the items that they were made from. */
export class Rows<Item> {
  readonly #columns: (Column<Item> & { cells: unknown[] })[];
  readonly #statement: string;
  #bytes = 0;

  /** The table is in `schema`; `main` holds the temporary ones. */
  constructor({ name, columns }: InsertTarget<Item>, schema: '_store' | 'main' = '_store') {
    this.#columns = columns.map((column) => ({ cells: [], ...column }));
    const selection = columns.map(({ type }, index) => cellsIn(`$${index + 1}`, type));
    this.#statement = `INSERT INTO ${schema}.${name} SELECT ${selection.join(', ')}`;
  }

  /** Returns whether it is time to insert them. */
  add(item: Item): boolean {
    for (const { type, of, cells } of this.#columns) {
      const value = of(item);
      const cell = value === null ? null : asJson(value, type);
      cells.push(cell);
      this.#bytes += typeof cell === 'string' ? CELL_BYTES + cell.length : CELL_BYTES;
    }
    return this.#bytes >= BATCH_BYTES;
  }

  /** Takes the rows at once, so that more may be added while DuckDB works. */
  async insert(connection: DuckDBConnection): Promise<void> {
    if (!this.#bytes) return;
    this.#bytes = 0;
    await connection.run(
      this.#statement,
      this.#columns.map(({ cells }) => wellFormedJson(cells.splice(0))),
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
