/** JSON, with integers of any size. */
export type Cell = null | boolean | number | bigint | string | Cell[] | { [key: string]: Cell };

/** The result of a query, as it arrives. */
export interface QueryResult {
  columns: string[];
  batches: AsyncIterable<Cell[][]>;
}
