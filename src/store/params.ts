// A query's $name parameters. Their values are bound, and never become part of its text.
import { type DuckDBPreparedStatement, DuckDBTypeId } from '@duckdb/node-api';
import { InputError } from '../core/errors.js';
import { parseTime, timeOrNull } from '../core/time.js';

export type Params = Readonly<Record<string, string | null>>;

/** `offered` are there for the query that wants them. */
export function bind(statement: DuckDBPreparedStatement, given: Params, offered: Params): void {
  const params = { ...offered, ...given };
  const names = Array.from({ length: statement.parameterCount }, (_, index) => statement.parameterName(index + 1));
  const missing = names.find((name) => !Object.hasOwn(params, name));
  if (missing) throw new InputError(`The query needs $${missing}. Give it with --param ${missing}=VALUE.`);
  const unused = Object.keys(given).find((name) => !names.includes(name));
  if (unused) throw new InputError(`The query has no $${unused}. Leave out --param ${unused}, or check its spelling.`);
  const values = names.map((name, index) => {
    const text = params[name] ?? null;
    return text === null || statement.parameterTypeId(index + 1) === DuckDBTypeId.VARCHAR ? text : valueOf(text);
  });
  statement.bind(values);
}

/** DuckDB casts text to the type that its place needs, but would round 2.5 beside an integer, and drop a time's offset. */
function valueOf(text: string): string | number {
  if (text.includes('.') && String(Number(text)) === text) return Number(text);
  return timeOrNull(parseTime(text)) ?? text;
}
