import { setImmediate as nextTurn } from 'node:timers/promises';
import type { DuckDBConnection, DuckDBPreparedStatement } from '@duckdb/node-api';
import { BATCH_BYTES, type EncodedRows, bytesOf, encodeRows, queryOf } from './encode.js';
import type { Table } from './table.js';

/** A table of the `_store` schema, unless it is temporary. */
export type Target<Item = never> = Pick<Table<Item>, 'name' | 'columns'> & { temporary?: boolean };

export const nameOf = ({ name, temporary }: Target): string => (temporary ? `temp.${name}` : `_store.${name}`);

/** Enough to go on while DuckDB stops to compress a row group. */
const MOST_WAITING = 24;

/** Gathers rows into batches, which DuckDB takes in on a thread of its own while the next are made. */
class InsertQueue {
  readonly #batches = new Map<Target, { rows: EncodedRows[]; bytes: number }>();
  /** Each begins when the one before it has ended. */
  readonly #runs: Promise<void>[] = [];
  /** By their SQL. */
  readonly #prepared = new Map<string, DuckDBPreparedStatement>();

  constructor(private readonly connection: DuckDBConnection) {}

  async add(table: Target, pieces: readonly EncodedRows[]): Promise<void> {
    for (const rows of pieces) {
      const batch = this.#batches.get(table) ?? { rows: [], bytes: 0 };
      this.#batches.set(table, batch);
      batch.rows.push(rows);
      batch.bytes += bytesOf(rows);
      if (batch.bytes >= BATCH_BYTES) this.#start(table, batch.rows);
      if (this.#runs.length > MOST_WAITING) await this.#runs.shift();
    }
    // A statement goes through its steps only as the event loop turns.
    if (pieces.length) await nextTurn();
  }

  /** Waits until every row is in. */
  async flush(): Promise<void> {
    for (const [table, { rows }] of this.#batches) this.#start(table, rows);
    await this.#runs.at(-1);
    await this.release();
  }

  /** Waits until the connection is free, whatever has failed. A plan would not outlast a change of the tables. */
  async release(): Promise<void> {
    await Promise.allSettled(this.#runs);
    for (const statement of this.#prepared.values()) statement.destroySync();
    this.#prepared.clear();
  }

  #start(table: Target, rows: readonly EncodedRows[]): void {
    this.#batches.delete(table);
    const run = Promise.resolve(this.#runs.at(-1)).then(() => this.#insert(table, rows));
    // A failure is thrown where it is awaited.
    run.catch(() => undefined);
    this.#runs.push(run);
  }

  async #insert(table: Target, rows: readonly EncodedRows[]): Promise<void> {
    const { query, values } = queryOf(table.columns, rows);
    const sql = `INSERT INTO ${nameOf(table)} ${query}`;
    const statement = this.#prepared.get(sql) ?? (await this.connection.prepare(sql));
    this.#prepared.set(sql, statement);
    for (const [i, bytes] of values.entries()) statement.bindBlob(i + 1, bytes);
    await statement.run();
  }
}

/** Returns when all that `fill` added is in. Until then the connection is not free. */
export async function inserting<T>(connection: DuckDBConnection, fill: (queue: InsertQueue) => Promise<T>): Promise<T> {
  const queue = new InsertQueue(connection);
  try {
    const result = await fill(queue);
    await queue.flush();
    return result;
  } finally {
    await queue.release();
  }
}

export const insert = <Item>(
  connection: DuckDBConnection,
  table: Target<Item>,
  items: readonly Item[],
): Promise<void> => inserting(connection, (queue) => queue.add(table, encodeRows(table.columns, items)));
