// A user's query, and its values as plain data.
import {
  type DuckDBConnection,
  type DuckDBResult,
  DuckDBDecimalValue,
  DuckDBIntervalValue,
  DuckDBTypeId,
  type DuckDBValueConverter,
  JsonDuckDBValueConverter,
  StatementType,
} from '@duckdb/node-api';
import { InputError } from '../domain/errors.js';
import type { Cell, Rows } from '../domain/rows.js';
import { bind, type Params } from './params.js';

export async function query(connection: DuckDBConnection, text: string, params: Params = {}): Promise<Rows> {
  const result = await start(connection, text, params).catch(explain);
  async function* batches(): AsyncGenerator<Cell[][]> {
    try {
      yield* result.yieldConvertedRows(toCell);
    } catch (error) {
      explain(error);
    } finally {
      result.closeSync();
    }
  }
  return { columns: result.deduplicatedColumnNames(), batches: batches() };
}

async function start(connection: DuckDBConnection, text: string, params: Params): Promise<DuckDBResult> {
  // The client gives no useful error for a text with no statement in it.
  const statements = /[^\s;]/.test(text.replace(/--.*/g, '')) ? await connection.extractStatements(text) : null;
  if (statements?.count === 1) {
    const statement = await statements.prepare(0);
    // A read-only database does not stop COPY TO. DuckDB runs a PIVOT as several statements, none of which writes.
    if (statement.statementType === StatementType.SELECT || /^\s*pivot\s/i.test(text)) {
      bind(statement, params);
      return statement.stream();
    }
  }
  throw new InputError('sql only reads. Give it one SELECT, such as "select * from findings" or "describe updates".');
}

function explain(cause: unknown): never {
  if (cause instanceof InputError) throw cause;
  const { message } = cause as Error;
  if (message.includes('Permission Error')) {
    throw new InputError('sql only reads the database, and no other file. Redirect its output to save a result.');
  }
  const [reason = ''] = message.replace(/^Failed to [\w ]+: /, '').split('\n\n');
  throw new InputError(`The query failed. ${reason.replace(/(?<!\s)\s*\n\s*/g, ' ')}`, { cause });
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
