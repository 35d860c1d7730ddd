import type { Rows } from './domain/rows.js';
import { reading } from './store/database.js';
import { query } from './store/query.js';

/** Runs one read-only query. The database stays open until `consume` is done with the rows. */
export const sql = <T>(text: string, db: string, consume: (rows: Rows) => Promise<T>): Promise<T> =>
  reading(db, async (connection) => consume(await query(connection, text)));
