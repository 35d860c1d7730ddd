// Sources and records, back as they went in. Stored sources count from 1; here they count from `firstId`.
import type { DuckDBConnection } from '@duckdb/node-api';
import type { InputRecord, Source } from '../domain/record.js';

export type StoredRecord = Omit<InputRecord, 'content'> & { text: string };

export async function storedSources(connection: DuckDBConnection, firstId: number): Promise<Source[]> {
  const result = await connection.runAndReadAll(
    `SELECT (source - 1 + $1)::DOUBLE AS id, path, role, lines::DOUBLE AS lines, records::DOUBLE AS records,
       skipped::DOUBLE AS skipped, skipped_at AS "skippedAt", unrelated::DOUBLE AS unrelated, truncated,
       epoch_ns(ended_at) AS "end"
     FROM _store.sources ORDER BY source`,
    [firstId],
  );
  return result
    .getRowObjects()
    .map((row) => ({ ...row, skippedAt: JSON.parse(row.skippedAt as string) as unknown }) as Source);
}

/** In the order of their files, repeats included. */
export async function* storedRecords(connection: DuckDBConnection, firstId: number): AsyncGenerator<StoredRecord[]> {
  const result = await connection.stream(
    `SELECT (source - 1 + $1)::DOUBLE AS source, record::DOUBLE AS record, line::DOUBLE AS line,
       epoch_ns(collected_at) AS time, origin, text
     FROM _store.records ORDER BY source, record`,
    [firstId],
  );
  yield* result.yieldRowObjects() as AsyncIterable<StoredRecord[]>;
}
