// Opening a database: only ours, by one writer at a time, and changed wholly or not at all.
import { existsSync } from 'node:fs';
import { copyFile, open, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DuckDBConnection } from '@duckdb/node-api';
import { InputError } from '../core/errors.js';
import { isCurrent, markCurrent, resetDerived } from './derived.js';
import { withEngine } from './duckdb.js';
import { maskAgain } from './mask-again.js';
import { MIGRATIONS } from './migrations.js';
import { quoted } from './table.js';

type Work<T> = (connection: DuckDBConnection) => Promise<T>;

const LOCK_ATTEMPTS = 20;
const LOCK_WAIT_MS = 100;

/** DuckDB begins a file with three headers of 4 KiB. */
const HEADERS_BYTES = 3 * 4096;

/** A writer shares the process with a replay, which needs a core. Each of DuckDB's threads needs memory of its own. */
const BESIDE_REPLAY = `SET memory_limit = '384MiB'; SET threads = ${Math.min(4, availableParallelism() - 1) || 1}`;

/** A row group is compressed as soon as it is full, while the next is being read, and not at the commit. */
const COMPRESS_EARLY = 'SET write_buffer_row_group_count = 1';

/** The format of a database with nothing in it. */
const BLANK = 0;

/** The work can read the database, and can neither write it nor reach any other file. */
export const reading = <T>(path: string, work: Work<T>): Promise<T> =>
  inTurn(path, async (connection) => {
    const found = await inspect(connection, path);
    if (typeof found === 'string' || found === BLANK) throw noHistory(path);
    if (found < MIGRATIONS.length) {
      throw new InputError(
        `${path} is in format ${found}, and this version reads format ${MIGRATIONS.length}. Upgrade it with: rollout-replay ingest --replay --db ${path}`,
      );
    }
    await connection.run('USE history; SET enable_external_access = false; SET lock_configuration = true');
    return work(connection);
  });

/** For the commands that write, but have nothing to begin a database with. */
export async function mustExist(path: string): Promise<void> {
  if (!(await inTurn(path, () => headersOf(path)))) throw noHistory(path);
}

/** Copies it while no writer has it. After a crash, its last load is in the file beside it. */
export const copyDatabase = (from: string, to: string): Promise<void> =>
  reading(from, async () => {
    await copyFile(from, to);
    if (existsSync(`${from}.wal`)) await copyFile(`${from}.wal`, `${to}.wal`);
  });

/** The work is one transaction. The database is made if there is none, and migrated if it is older. */
export const writing = <T>(path: string, work: Work<T>): Promise<T> =>
  inTurn(path, async (connection) => {
    const found = await inspect(connection, path);
    await connection.run('DETACH DATABASE IF EXISTS history');
    if (found === 'stub') await rm(path, { force: true });
    // Stock 1.4 clients refuse the default storage format.
    await attach(connection, path, "STORAGE_VERSION 'v1.4.0'");
    await connection.run(`${BESIDE_REPLAY}; ${COMPRESS_EARLY}; USE history; BEGIN`);
    // Asked again, as another writer may have come first.
    const format = await formatOf(connection, path);
    if (format < MIGRATIONS.length) {
      await connection.run(
        [...MIGRATIONS.slice(format), `UPDATE _store.meta SET format = ${MIGRATIONS.length}`].join(';\n'),
      );
      await resetDerived(connection);
    }
    // With no records, there is nothing to derive.
    if (format === BLANK) await markCurrent(connection);
    else if (!(await isCurrent(connection))) await maskAgain(connection);
    const result = await work(connection);
    await connection.run('COMMIT');
    return result;
  });

const turns = new Map<string, Promise<unknown>>();

/** A file lock keeps other processes out, but not other calls in this one. */
function inTurn<T>(path: string, work: Work<T>): Promise<T> {
  const key = resolve(path);
  const result = (turns.get(key) ?? Promise.resolve()).then(() => connected(path, work));
  const over: Promise<unknown> = result.catch(() => null).then(() => turns.get(key) === over && turns.delete(key));
  turns.set(key, over);
  return result;
}

const connected = <T>(path: string, work: Work<T>): Promise<T> =>
  withEngine(work, (error) => {
    if (!/^(IO|TransactionContext|FATAL|Serialization) Error/.test((error as Error).message)) return error;
    const advice = 'Check that the file is whole, and that its folder is writable and has space.';
    return new InputError(`Cannot use ${path}: ${firstLine(error)}. ${advice}`, { cause: error });
  });

/**
 * Finds the format. It attaches read-only, since opening somebody else's database to write may already change it.
 * A stub, in which DuckDB will not begin, is what mktemp leaves, or a first load that died while writing the headers.
 */
async function inspect(connection: DuckDBConnection, path: string): Promise<'absent' | 'stub' | number> {
  const headers = await headersOf(path);
  if (headers === null) return 'absent';
  if (headers !== '' && headers.slice(8, 12) !== 'DUCK') throw notOurs(path);
  try {
    // Tried on a stub too, to wait for a writer that is just beginning it.
    await attach(connection, path, 'READ_ONLY');
  } catch (error) {
    if (error instanceof InputError || headers.length === HEADERS_BYTES) throw error;
    return 'stub';
  }
  return formatOf(connection, path);
}

async function headersOf(path: string): Promise<string | null> {
  try {
    const file = await open(path);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEADERS_BYTES)).finally(() => file.close());
    return buffer.toString('latin1', 0, bytesRead);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === 'ENOENT') return null;
    if (code === 'EISDIR')
      throw new InputError(`${path} is a folder. Give --db a database file: only sql and query read an export.`, {
        cause,
      });
    throw new InputError(`Cannot open ${path} (${firstLine(cause)}). Give --db a file that you may read.`, { cause });
  }
}

/** A first ingest that fails or is killed leaves a blank database. */
async function formatOf(connection: DuckDBConnection, path: string): Promise<number> {
  const tables = await connection.runAndReadAll(
    "SELECT table_schema || '.' || table_name FROM information_schema.tables WHERE table_catalog = 'history'",
  );
  const names = tables.getRows().flat();
  if (!names.length) return BLANK;
  if (!names.includes('_store.meta')) throw notOurs(path);
  const [meta] = (await connection.runAndReadAll('FROM history._store.meta')).getRowObjects();
  if (meta?.application !== 'rollout-replay') throw notOurs(path);
  if (Number(meta.format) <= MIGRATIONS.length) return Number(meta.format);
  throw new InputError(
    `${path} is in format ${String(meta.format)}, and this version reads format ${MIGRATIONS.length}. Upgrade rollout-replay.`,
  );
}

async function attach(connection: DuckDBConnection, path: string, option: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      // An absolute path and a type, so that no name is taken for a URL, an extension or a data file.
      await connection.run(`ATTACH ${quoted(resolve(path))} AS history (TYPE duckdb, ${option})`);
      return;
    } catch (cause) {
      if (!/Conflicting lock|Could not set lock|used by another process/.test((cause as Error).message)) throw cause;
      if (attempt === LOCK_ATTEMPTS) {
        throw new InputError(
          `${path} is in use by another process. Wait for that ingest or query to end, or close the client that has it open.`,
          { cause },
        );
      }
      await sleep(LOCK_WAIT_MS);
    }
  }
}

const noHistory = (path: string): InputError =>
  new InputError(`There is no history in ${path}. Load some with: rollout-replay ingest FILE --db ${path}`);

const notOurs = (path: string): InputError =>
  new InputError(`${path} is not a rollout-replay database, and was left as it is. Give --db another file.`);

const firstLine = (error: unknown): string => (error as Error).message.replace(/\.?(\n.*)?$/s, '');
