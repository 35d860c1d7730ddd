// A user's query, and its values as plain data.
import {
  type DuckDBConnection,
  type DuckDBResult,
  DuckDBDecimalValue,
  DuckDBIntervalValue,
  DuckDBTypeId,
  type DuckDBValueConverter,
  JsonDuckDBValueConverter,
} from '@duckdb/node-api';
import { InputError } from '../core/errors.js';
import type { Cell, QueryResult } from '../core/rows.js';
import { timeOrNull } from '../core/time.js';
import { type Params, bind } from './params.js';
import type { Chunks } from './parquet.js';
import { assertReadOnly } from './read-only.js';
import { type RowScope, narrow, periodRelations } from './scope.js';

/** The connection must be one that `reading` or `readingDataset` has shut off from other files. */
export async function query(
  connection: DuckDBConnection,
  text: string,
  params: Params,
  scope: RowScope,
): Promise<QueryResult> {
  const result = await start(connection, text, params, scope).catch(explain);
  return { columns: result.deduplicatedColumnNames(), batches: drain(result, result.yieldConvertedRows(toCell)) };
}

export async function queryChunks(
  connection: DuckDBConnection,
  text: string,
  params: Params,
  scope: RowScope,
): Promise<Chunks> {
  const result = await start(connection, text, params, scope).catch(explain);
  const columns = result.deduplicatedColumnNames().map((name, index) => ({ name, type: result.columnType(index) }));
  return { columns, chunks: drain(result, result) };
}

async function start(
  connection: DuckDBConnection,
  text: string,
  params: Params,
  scope: RowScope,
): Promise<DuckDBResult> {
  await assertReadOnly(connection, text);
  const timed = periodRelations(text);
  await narrow(connection, scope, timed);
  const statement = await connection.prepare(text);
  bind(statement, params, timed ? { since: timeOrNull(scope.since), until: timeOrNull(scope.until) } : {});
  return statement.stream();
}

async function* drain<T>(result: DuckDBResult, pieces: AsyncIterable<T>): AsyncGenerator<T> {
  try {
    yield* pieces;
  } catch (error) {
    explain(error);
  } finally {
    result.closeSync();
  }
}

/** The query names a column that its relations do not have. */
export const lacksColumn = (error: unknown): boolean =>
  error instanceof InputError && /Binder Error: .*(not found|does not have a column)/.test(error.message);

function explain(cause: unknown): never {
  if (cause instanceof InputError) throw cause;
  const { message } = cause as Error;
  if (message.includes('Permission Error')) {
    throw new InputError('sql only reads the history, and no other file. To save a result, give -o FILE.');
  }
  const advice = message.includes('STRING_LITERAL') ? ' A parameter takes one too: $n::double.' : '';
  const [reason = ''] = message.replace(/^Failed to [\w ]+: /, '').split('\n\n');
  throw new InputError(`The query failed. ${reason.replace(/(?<!\s)\s*\n\s*/g, ' ')}${advice}`, { cause });
}

const TIMESTAMPS: ReadonlySet<DuckDBTypeId> = new Set([
  DuckDBTypeId.TIMESTAMP,
  DuckDBTypeId.TIMESTAMP_S,
  DuckDBTypeId.TIMESTAMP_MS,
  DuckDBTypeId.TIMESTAMP_NS,
]);

/** The client's own conversion, but for numbers, which it turns into strings, and times, which get a zone. */
const toCell: DuckDBValueConverter<Cell> = (value, type) => {
  if (value === null || typeof value === 'bigint') return value;
  if (value instanceof DuckDBDecimalValue) return value.scale ? value.toDouble() : value.value;
  if (value instanceof DuckDBIntervalValue) return value.toString();
  if (TIMESTAMPS.has(type.typeId)) return String(value).replace(/^(\S+) (\S+)$/, '$1T$2Z');
  return JsonDuckDBValueConverter(value, type, toCell as typeof JsonDuckDBValueConverter);
};
