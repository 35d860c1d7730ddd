// Asks a shipped question, of a history that any release may have written.
import type { ReadOptions } from '../../parsers/read.js';
import { InputError } from '../core/errors.js';
import { type QueryRow, rowsIn } from '../core/rows.js';
import { lacksColumn } from '../store/query.js';
import { withReplayedCopy } from './common/replayed-copy.js';
import { paramsFor, questionNamed } from './query.js';
import { type Params, type QueryScope, isExport, sql, withDatabase } from './sql.js';

export interface QueryOptions extends ReadOptions, QueryScope {
  /** A database or an export, instead of inputs. */
  db?: string;
  param?: Params;
}

/** The rows of a shipped question. Integers are bigints, and times RFC 3339 text. */
export async function query(name: string, inputs: readonly string[], options: QueryOptions = {}): Promise<QueryRow[]> {
  const question = await questionNamed(name);
  const params = paramsFor(question, options.param);
  return withDatabase(inputs, options, (db) =>
    withTodaysColumns(db, options, (current) => sql(question.sql, current, rowsIn, params, options)),
  );
}

/** A database has the columns of the version that wrote it. */
export async function withTodaysColumns<T>(
  db: string,
  options: Pick<ReadOptions, 'onNotice' | 'onProgress'>,
  ask: (db: string) => Promise<T>,
): Promise<T> {
  try {
    const answer = await ask(db);
    if (await isExport(db)) for (const notice of await olderClustersIn(db)) options.onNotice?.(notice);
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
  return withReplayedCopy(db, options, ask);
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
