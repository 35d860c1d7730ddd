import type { DuckDBConnection } from '@duckdb/node-api';

/** The JavaScript value that each column type takes. A time is an `Instant`. */
interface Values {
  BOOLEAN: boolean;
  INTEGER: number;
  BIGINT: number;
  DOUBLE: number;
  VARCHAR: string;
  TIMESTAMP_NS: bigint;
  JSON: object;
}

export type Column<Item> = {
  [Type in keyof Values]: {
    name: string;
    type: Type;
    /** Null keeps the column out of the documented view. */
    comment: string | null;
    of: (item: Item) => Values[Type] | null;
  };
}[keyof Values];

/** A table, the documented view of it, and how an item becomes a row. */
export interface Table<Item = never> {
  name: string;
  comment: string;
  columns: readonly Column<Item>[];
  /** An SQL condition for the rows that the view shows. */
  visible?: string;
}

export const column = <Item, Type extends keyof Values>(
  name: string,
  type: Type,
  comment: string | null,
  of: (item: Item) => Values[Type] | null,
): Column<Item> => ({ name, type, comment, of }) as Column<Item>;

/** For the statements that take no parameters. */
export const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** The table lives in the `_store` schema, which is free to change. Its view, of the same name, is what users query. */
export function definitionOf({ name, comment, columns, visible = 'true' }: Table): string {
  const shown = columns.filter((column) => column.comment !== null);
  return [
    `CREATE OR REPLACE TABLE _store.${name} (${columns.map(({ name, type }) => `"${name}" ${type}`).join(', ')})`,
    `CREATE OR REPLACE VIEW ${name} AS
       SELECT ${shown.map(({ name }) => `"${name}"`).join(', ')} FROM _store.${name} WHERE ${visible}`,
    `COMMENT ON VIEW ${name} IS ${quoted(comment)}`,
    ...shown.map((column) => `COMMENT ON COLUMN ${name}."${column.name}" IS ${quoted(column.comment ?? '')}`),
  ].join(';\n');
}

/** Rows cross into DuckDB as one JSON text: a call for each cell costs more than parsing the input does. */
export async function insert<Item>(
  connection: DuckDBConnection,
  { name, columns }: Pick<Table<Item>, 'name' | 'columns'>,
  items: readonly Item[],
  into = `_store.${name}`,
): Promise<void> {
  if (!items.length) return;
  const rows = items.map((item) => {
    const row: Record<string, unknown> = {};
    for (const { name, of } of columns) {
      const value = of(item);
      if (value !== null) row[name] = typeof value === 'bigint' ? String(value) : value;
    }
    return row;
  });
  const shape = Object.fromEntries(columns.map(({ name, type }) => [name, type === 'TIMESTAMP_NS' ? 'BIGINT' : type]));
  const cells = columns.map(({ name, type }) =>
    type === 'TIMESTAMP_NS' ? `make_timestamp_ns("${name}")` : `"${name}"`,
  );
  await connection.run(
    `INSERT INTO ${into} SELECT ${cells.join(', ')}
     FROM (SELECT unnest(from_json($1, ${quoted(JSON.stringify([shape]))}), max_depth := 2))`,
    [withoutLoneSurrogates(JSON.stringify(rows))],
  );
}

/** `JSON.stringify` escapes half a surrogate pair, which DuckDB then refuses. */
const withoutLoneSurrogates = (json: string): string =>
  json.includes('\\ud')
    ? json.replace(/(\\\\)|\\ud[89a-f]../g, (_, backslash?: string) => backslash ?? '\ufffd')
    : json;
