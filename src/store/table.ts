/** The JavaScript value that each column type takes. A time is an `Instant`. */
interface Values {
  BOOLEAN: boolean;
  BIGINT: number;
  DOUBLE: number;
  VARCHAR: string;
  'VARCHAR[]': readonly string[];
  'MAP(VARCHAR, VARCHAR)': Readonly<Record<string, string>>;
  TIMESTAMP_NS: bigint;
  JSON: object;
  BLOB: Uint8Array;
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

/** Tables live in the `_store` schema, which is free to change. */
export const tableOf = ({ name, columns }: Pick<Table, 'name' | 'columns'>): string =>
  `CREATE OR REPLACE TABLE _store.${name} (${columns.map(({ name, type }) => `"${name}" ${type}`).join(', ')})`;

/** A table's view, of the same name, is what users query. */
export function viewOf({ name, comment, columns, visible = 'true' }: Table): string {
  const shown = columns.filter((column) => column.comment !== null);
  return [
    `CREATE OR REPLACE VIEW ${name} AS
       SELECT ${shown.map(({ name }) => `"${name}"`).join(', ')} FROM _store.${name} WHERE ${visible}`,
    `COMMENT ON VIEW ${name} IS ${quoted(comment)}`,
    ...shown.map((column) => `COMMENT ON COLUMN ${name}."${column.name}" IS ${quoted(column.comment ?? '')}`),
  ].join(';\n');
}
