import { InputError } from './domain/errors.js';
import type { Rows } from './domain/rows.js';
import { ingest } from './ingest.js';
import type { ReadOptions } from './read.js';
import { reading } from './store/database.js';
import { inScratchFolder } from './store/folder.js';
import type { Params } from './store/params.js';
import { query } from './store/query.js';
import { join } from 'node:path';

export type { Params };

/** Runs one read-only query. The database stays open until `consume` is done with the rows. */
export const sql = <T>(
  text: string,
  db: string,
  consume: (rows: Rows) => Promise<T>,
  params: Params = {},
): Promise<T> => reading(db, async (connection) => consume(await query(connection, text, params)));

/** Gives the work `options.db`, or else a database of the inputs that lasts as long as the work does. */
export async function withDatabase<T>(
  inputs: readonly string[],
  options: ReadOptions & { db?: string },
  work: (db: string) => Promise<T>,
): Promise<T> {
  const hasFiles = inputs.length > 0 || !!options.spec?.length;
  if (options.db) {
    if (hasFiles) throw new InputError('Give files or --db, not both. To query them together, ingest the files first.');
    return work(options.db);
  }
  if (!hasFiles) throw new InputError('Nothing to query: name some files, or give --db a database or an export.');
  return inScratchFolder(async (folder) => {
    const db = join(folder, 'history.duckdb');
    await ingest(inputs, { ...options, db });
    return work(db);
  });
}
