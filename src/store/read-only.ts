// Whether a query only reads, judged on DuckDB's own parse of it, before any of it is bound or run.
// The statement's type would not do: a SELECT may hold a COPY in its WITH clause.
import type { DuckDBConnection } from '@duckdb/node-api';
import { InputError } from '../core/errors.js';

/** The others open files, change state, or run SQL that this check would not see. */
const TABLE_FUNCTIONS =
  /^(range|generate_series|unnest|repeat|json_each|json_tree|duckdb_(columns|views|tables|functions))$/;

const READING_NODES = /^(SELECT|SET_OPERATION|RECURSIVE_CTE|CTE)_NODE$/;

interface Parse {
  error_type?: string;
  error_message?: string;
  statements?: unknown[];
}

interface SyntaxNode {
  type?: unknown;
  function?: { function_name?: string };
}

export async function assertReadOnly(connection: DuckDBConnection, text: string): Promise<void> {
  const parsed = await connection.runAndReadAll('SELECT json_serialize_sql($1::VARCHAR)', [text]);
  const parse = JSON.parse(parsed.value(0, 0) as string, refuseEffects) as Parse;
  if (parse.statements?.length === 1) return;
  if (parse.error_type === 'parser') throw new Error(parse.error_message);
  if (/\bpivot\b/i.test(text)) {
    throw new InputError(`sql only reads, so a PIVOT has to list its columns: ON outcome IN ('completed', 'aborted').`);
  }
  throw notASelect();
}

function refuseEffects(_: string, value: unknown): unknown {
  const { type, function: call } = (value ?? {}) as SyntaxNode;
  if (typeof type === 'string' && type.endsWith('_NODE') && !READING_NODES.test(type)) throw notASelect();
  const name = call?.function_name ?? '';
  if (type === 'TABLE_FUNCTION' && !TABLE_FUNCTIONS.test(name.toLowerCase())) {
    throw new InputError(
      `sql only reads the history, so it does not run ${name}(). "show tables" lists what is there.`,
    );
  }
  return value;
}

const notASelect = (): InputError =>
  new InputError('sql only reads. Give it one SELECT, such as "select * from findings" or "describe updates".');
