// A query's $name parameters. Their values are bound, and never become part of its text.
import type { DuckDBPreparedStatement } from '@duckdb/node-api';
import { InputError } from '../domain/errors.js';

export type Params = Readonly<Record<string, string | null>>;

export function bind(statement: DuckDBPreparedStatement, params: Params): void {
  const names = Array.from({ length: statement.parameterCount }, (_, index) => statement.parameterName(index + 1));
  const missing = names.find((name) => !Object.hasOwn(params, name));
  if (missing) throw new InputError(`The query needs $${missing}. Give it with --param ${missing}=VALUE.`);
  const unused = Object.keys(params).find((name) => !names.includes(name));
  if (unused) throw new InputError(`The query has no $${unused}. Leave out --param ${unused}, or check its spelling.`);
  statement.bind({ ...params });
}
