import type { DuckDBConnection } from '@duckdb/node-api';
import { type Instant, SECOND } from '../core/time.js';
import { ofCluster } from './schema.js';

/** Deletes the records from before a time, in one cluster or in all, and counts them. Manifests have no time, and stay. */
export async function prune(connection: DuckDBConnection, before: Instant, cluster: string | null): Promise<number> {
  const scope = `role = 'records' AND ${cluster === null ? 'true' : ofCluster(cluster)}`;
  // A stamp in a document is a lower bound, which those before it raise. One with no time goes with the next.
  await connection.run(
    `CREATE OR REPLACE TEMP TABLE forgotten AS
     WITH documents AS (
       SELECT source, record, repeated, ended_at,
         if(latest IS NULL, NULL, max(latest) OVER (PARTITION BY source ORDER BY record)) AS reached
       FROM _store.records JOIN (SELECT source, ended_at FROM _store.sources WHERE ${scope}) USING (source)
       WHERE NOT log_line
     )
     (SELECT source, record, repeated FROM documents
      QUALIFY epoch_ns(coalesce(min(reached) OVER (PARTITION BY source ORDER BY record DESC), ended_at)) < ${before})
     UNION ALL
     SELECT source, record, repeated FROM _store.records
     WHERE source IN (SELECT source FROM _store.sources WHERE ${scope}) AND second BETWEEN 1 AND ${before / SECOND - 1n}`,
  );
  // Without its digest, a file that has lost records can be loaded again.
  await connection.run(
    `DELETE FROM _store.records WHERE (source, record) IN (SELECT source, record FROM forgotten);
     UPDATE _store.sources SET digest = NULL WHERE source IN (SELECT source FROM forgotten);
     DELETE FROM _store.sources WHERE ${scope} AND epoch_ns(ended_at) < ${before}
       AND source NOT IN (SELECT source FROM _store.records);
     DELETE FROM _store.subjects WHERE source NOT IN (SELECT source FROM _store.sources)`,
  );
  return Number((await connection.runAndReadAll('SELECT count(*) FROM forgotten WHERE NOT repeated')).value(0, 0));
}
