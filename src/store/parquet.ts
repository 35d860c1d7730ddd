// A query's result as one Parquet file. A second DuckDB writes it, so that the one with the user's query stays shut in.
import { resolve } from 'node:path';
import { type DuckDBDataChunk, type DuckDBType, DuckDBTypeId } from '@duckdb/node-api';
import { withParquet } from './duckdb.js';
import { quoted } from './table.js';

/** A result in DuckDB's own types. */
export interface Chunks {
  columns: { name: string; type: DuckDBType }[];
  chunks: AsyncIterable<DuckDBDataChunk>;
}

export const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export const writeParquet = ({ columns, chunks }: Chunks, path: string): Promise<void> =>
  withParquet(path, async (connection) => {
    const definitions = columns.map(({ name, type }) => `${identifier(name)} ${type.alias ?? String(type)}`);
    await connection.run(`CREATE TABLE result (${definitions.join(', ')})`);
    const appender = await connection.createAppender('result');
    for await (const chunk of chunks) appender.appendDataChunk(chunk);
    appender.closeSync();
    // A sum of integers is a HUGEINT, which would be written as a double.
    const exact = columns.map(({ name, type }) =>
      type.typeId === DuckDBTypeId.HUGEINT
        ? `${identifier(name)}::DECIMAL(38) AS ${identifier(name)}`
        : identifier(name),
    );
    await connection.run(
      `COPY (SELECT ${exact.join(', ')} FROM result) TO ${quoted(resolve(path))} (FORMAT parquet, COMPRESSION zstd)`,
    );
  });
