import { createRequire } from 'node:module';
import type * as DuckDB from '@duckdb/node-api';
import type { DuckDBConnection } from '@duckdb/node-api';
import { InputError } from '../core/errors.js';
import { inScratchFolder } from './folder.js';

/** To import it, Node would first search each of its many CommonJS files for the names that it exports. */
const duckdb = (): typeof DuckDB => createRequire(import.meta.url)('@duckdb/node-api') as typeof DuckDB;

/** An empty DuckDB, within a memory budget and with nothing to download. `explain` puts its failures into words. */
export const withEngine = <T>(
  work: (connection: DuckDBConnection) => Promise<T>,
  explain: (error: unknown) => unknown,
): Promise<T> =>
  inScratchFolder(async (scratch) => {
    const instance = await duckdb().DuckDBInstance.create(':memory:', {
      memory_limit: '512MiB',
      temp_directory: scratch,
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
    });
    const connection = await instance.connect();
    try {
      await connection.run("SET TimeZone = 'UTC'");
      return await work(connection);
    } catch (error) {
      throw explain(error);
    } finally {
      connection.closeSync();
      instance.closeSync();
    }
  });

/** For work on the Parquet at `path`. */
export const withParquet = <T>(path: string, work: (connection: DuckDBConnection) => Promise<T>): Promise<T> =>
  withEngine(work, (error) => asFileError(path, error));

/** A failure of the file system or of a file's format, in words for the user. Any other error is left as it is. */
function asFileError(path: string, cause: unknown): unknown {
  const { message, syscall, code } = cause as NodeJS.ErrnoException;
  if (code === 'EPIPE' || (!syscall && !/^(IO|Invalid Input) Error/.test(message))) return cause;
  const reason = message.replace(/\.?(\n.*)?$/s, '');
  return new InputError(`Cannot use ${path}: ${reason}. Check the path, its permissions and the free space.`, {
    cause,
  });
}
