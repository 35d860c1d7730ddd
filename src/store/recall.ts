// Sources and records, back as they went in. Stored sources count from 1; here they count from `firstId`.
import type { DuckDBConnection } from '@duckdb/node-api';
import type { InputRecord, Source } from '../core/record.js';
import type { Instant } from '../core/time.js';
import { type Cluster, ofCluster } from './schema.js';

export type StoredRecord = Omit<InputRecord, 'content'> & { text: string };

export async function storedClusters(connection: DuckDBConnection): Promise<Cluster[]> {
  const result = await connection.runAndReadAll('SELECT DISTINCT cluster FROM _store.sources ORDER BY 1 NULLS FIRST');
  return result.getRows().flat() as Cluster[];
}

export async function storedSources(connection: DuckDBConnection, cluster: Cluster, firstId = 1): Promise<Source[]> {
  const result = await connection.runAndReadAll(
    `SELECT (source - 1 + $1)::DOUBLE AS id, path, role, lines::DOUBLE AS lines, records::DOUBLE AS records,
       skipped::DOUBLE AS skipped, skipped_at AS "skippedAt", unrelated::DOUBLE AS unrelated, truncated,
       epoch_ns(ended_at) AS "end"
     FROM _store.sources WHERE ${ofCluster(cluster)} ORDER BY source`,
    [firstId],
  );
  return result
    .getRowObjects()
    .map((row) => ({ ...row, skippedAt: JSON.parse(row.skippedAt as string) as unknown }) as Source);
}

/** For each subject, the latest end of a file that had records of it. */
export async function storedEnds(connection: DuckDBConnection, cluster: Cluster): Promise<Map<string, Instant>> {
  const result = await connection.runAndReadAll(
    `SELECT subject, epoch_ns(max(ended_at)) FROM _store.subjects JOIN _store.sources USING (source)
     WHERE ${ofCluster(cluster)} AND ended_at IS NOT NULL GROUP BY subject`,
  );
  return new Map(result.getRows() as [string, Instant][]);
}

/** The records that meet an SQL condition, in the order of their files, repeats included. */
export async function* storedRecords(
  connection: DuckDBConnection,
  condition: string,
  firstId = 1,
): AsyncGenerator<StoredRecord[]> {
  const result = await connection.stream(
    `SELECT (source - 1 + $1)::DOUBLE AS source, record::DOUBLE AS record, line::DOUBLE AS line,
       epoch_ns(collected_at) AS time, origin, text
     FROM _store.records WHERE ${condition} ORDER BY source, record`,
    [firstId],
  );
  yield* result.yieldRowObjects() as AsyncIterable<StoredRecord[]>;
}

/** What these files had records of, new or not. */
export async function storedSubjects(connection: DuckDBConnection, sources: readonly number[]): Promise<string[]> {
  const result = await connection.runAndReadAll(
    `SELECT DISTINCT subject FROM _store.subjects WHERE source IN (${sources.join()})`,
  );
  return result.getRows().flat() as string[];
}
