import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import type { ReadOptions } from '../../parsers/read.js';
import { InputError } from '../core/errors.js';
import type { QueryResult } from '../core/rows.js';
import { reading } from '../store/database.js';
import { readingDataset } from '../store/dataset.js';
import { inScratchFolder } from '../store/folder.js';
import type { Params } from '../store/params.js';
import { writeParquet } from '../store/parquet.js';
import { query, queryChunks } from '../store/query.js';
import type { RowScope } from '../store/scope.js';
import { type Scope, timeOption } from './common/scope.js';

export type { Params };

/** These narrow the relations that a query sees. */
export interface QueryScope extends Pick<Scope, 'namespace' | 'since' | 'until'> {
  cluster?: string;
}

/** Runs one read-only query on a database or an export, which stays open until `consume` is done with the rows. */
export const sql = <T>(
  text: string,
  db: string,
  consume: (rows: QueryResult) => Promise<T>,
  params: Params = {},
  scope: QueryScope = {},
): Promise<T> => opened(db, async (connection) => consume(await query(connection, text, params, rowScopeOf(scope))));

export const sqlToParquet = (
  text: string,
  db: string,
  path: string,
  params: Params = {},
  scope: QueryScope = {},
): Promise<void> =>
  opened(db, async (connection) => writeParquet(await queryChunks(connection, text, params, rowScopeOf(scope)), path));

export function rowScopeOf({ cluster, namespace = [], ...period }: QueryScope): RowScope {
  const [since = null, until = null] = [period.since, period.until].map((text) =>
    text === undefined ? null : timeOption(text),
  );
  if (since !== null && until !== null && since >= until)
    throw new InputError('--until has to be later than --since. A date means the midnight at which it begins.');
  return { cluster: cluster ?? null, namespaces: namespace, since, until };
}

export const isExport = async (db: string): Promise<boolean> =>
  (await stat(db).catch(() => null))?.isDirectory() ?? false;

async function opened<T>(db: string, work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
  return (await isExport(db)) ? readingDataset(db, work) : reading(db, work);
}

/** Gives the work `options.db`, or else a database of the inputs that lasts as long as the work does. */
export async function withDatabase<T>(
  inputs: readonly string[],
  options: ReadOptions & { db?: string; cluster?: string },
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
    const { ingest } = await import('./ingest.js');
    await ingest(inputs, { ...options, db });
    return work(db);
  });
}
