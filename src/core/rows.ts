/** JSON, with integers of any size. */
export type Cell = null | boolean | number | bigint | string | Cell[] | { [key: string]: Cell };

/** The result of a query, as it arrives. */
export interface QueryResult {
  columns: string[];
  batches: AsyncIterable<Cell[][]>;
}

export type QueryRow = Record<string, Cell>;

export async function rowsIn({ columns, batches }: QueryResult): Promise<QueryRow[]> {
  const rows: QueryRow[] = [];
  for await (const batch of batches)
    for (const cells of batch) rows.push(Object.fromEntries(columns.map((name, i) => [name, cells[i] ?? null])));
  return rows;
}
