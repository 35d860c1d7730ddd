// Asks a shipped question, of a history that any release may have written.
import { join } from 'node:path';
import type { ReadOptions } from '../../parsers/read.js';
import { InputError } from '../core/errors.js';
import type { Cell, QueryResult } from '../core/rows.js';
import { copyDatabase } from '../store/database.js';
import { inScratchFolder } from '../store/folder.js';
import { lacksColumn } from '../store/query.js';
import { paramsFor, questionNamed } from './query.js';
import { type Params, type QueryScope, isExport, sql, withDatabase } from './sql.js';

export interface QueryOptions extends ReadOptions, QueryScope {
  /** A database or an export, instead of inputs. */
  db?: string;
  param?: Params;
}

export type QueryRow = Record<string, Cell>;

/** The rows of a shipped question. Integers are bigints, and times RFC 3339 text. */
export async function query(name: string, inputs: readonly string[], options: QueryOptions = {}): Promise<QueryRow[]> {
  const question = await questionNamed(name);
  const params = paramsFor(question, options.param);
  return withDatabase(inputs, options, (db) =>
    withTodaysColumns(db, options, (current) => sql(question.sql, current, rowsIn, params, options)),
  );
}

async function rowsIn({ columns, batches }: QueryResult): Promise<QueryRow[]> {
  const rows: QueryRow[] = [];
  for await (const batch of batches)
    for (const cells of batch) rows.push(Object.fromEntries(columns.map((name, i) => [name, cells[i] ?? null])));
  return rows;
}

/** A database has the columns of the build that wrote it. A reader cannot add one, so it replays a copy. */
export async function withTodaysColumns<T>(
  db: string,
  { onNotice, onProgress }: Pick<ReadOptions, 'onNotice' | 'onProgress'>,
  ask: (db: string) => Promise<T>,
): Promise<T> {
  try {
    const answer = await ask(db);
    if (await isExport(db)) for (const notice of await olderClustersIn(db)) onNotice?.(notice);
    return answer;
  } catch (cause) {
    if (!lacksColumn(cause)) throw cause;
    if (await isExport(db)) {
      throw new InputError(
        `An earlier version wrote ${db}, without a column that this query needs. Run ingest --replay on each database, and export it again.`,
        { cause },
      );
    }
  }
  onNotice?.(
    `An earlier version wrote ${db}, so a copy is replayed. To do that once: rollout-replay ingest --replay --db ${db}`,
  );
  return inScratchFolder(async (folder) => {
    const copy = join(folder, 'history.duckdb');
    await copyDatabase(db, copy);
    const { ingest } = await import('./ingest.js');
    await ingest([], { db: copy, replay: true, onProgress });
    return ask(copy);
  });
}

/** Beside a newer export, an older one has the column, but nothing in it. */
async function olderClustersIn(folder: string): Promise<string[]> {
  const rows = await sql('SELECT DISTINCT cluster FROM updates WHERE deploy IS NULL ORDER BY 1', folder, rowsIn).catch(
    (error: unknown) => {
      if (lacksColumn(error)) return [];
      throw error;
    },
  );
  return rows.map(
    ({ cluster }) =>
      `An earlier version exported ${typeof cluster === 'string' ? `cluster ${cluster}` : 'the unnamed cluster'}, so its deploys are not counted. Run ingest --replay on its database, and export it again.`,
  );
}
