// What of a new source, waiting in the table `incoming`, the database has already.
import type { DuckDBConnection } from '@duckdb/node-api';
import { groupBy } from '../core/collections.js';
import type { Source } from '../core/record.js';
import { SECOND } from '../core/time.js';
import { type Target, insert } from './insert.js';
import { type Cluster, ofCluster } from './schema.js';
import { type Piece, sharedLines } from './shared-lines.js';
import { column } from './table.js';

/** Flags the incoming records that are stored already, and deletes those of them that the replay can do without. */
export async function markRepeats(
  connection: DuckDBConnection,
  cluster: Cluster,
  role: Source['role'],
  newestFirst: boolean,
): Promise<void> {
  await dropKnownDocuments(connection, cluster, role);
  const runs = await knownRuns(connection, cluster);
  if (!runs.length) return;
  await connection.run('CREATE OR REPLACE TEMP TABLE runs (second BIGINT, low BIGINT, high BIGINT, whole BOOLEAN)');
  await insert(connection, RUNS, runs);
  // The replay joins the pieces of a second by their overlap, so a second that brings anything new stays whole.
  // It tells a log's direction from its times, so one that is newest first keeps all of its seconds.
  if (!newestFirst) await connection.run('DELETE FROM incoming WHERE second IN (SELECT second FROM runs WHERE whole)');
  await connection.run(
    `UPDATE incoming SET repeated = true
     WHERE EXISTS (FROM runs WHERE runs.second = incoming.second AND incoming.position BETWEEN low AND high)`,
  );
}

/** Equal documents within a source are distinct, so the third copy is new if only two are stored. */
async function dropKnownDocuments(connection: DuckDBConnection, cluster: Cluster, role: Source['role']): Promise<void> {
  await connection.run(
    `DELETE FROM incoming WHERE record IN (
       WITH arriving AS (
         SELECT record, time, sha256(text) AS digest, row_number() OVER (PARTITION BY time, digest ORDER BY record) AS copy
         FROM incoming WHERE NOT log_line
       ), stored AS (
         SELECT time, sha256(text) AS digest, count(*) AS copies
         FROM _store.records
         WHERE NOT log_line AND source IN (SELECT source FROM _store.sources WHERE role = $1 AND ${ofCluster(cluster)})
           AND (time IS NULL OR time IN (SELECT time FROM arriving))
         GROUP BY ALL
       )
       SELECT record FROM arriving JOIN stored
         ON arriving.digest = stored.digest AND arriving.time IS NOT DISTINCT FROM stored.time
       WHERE copy <= copies
     )`,
    [role],
  );
}

/** Settles the second and the position of a new source's log lines. Returns whether they are newest first. */
export async function placeLines(connection: DuckDBConnection, table: string, source: number): Promise<boolean> {
  const isLine = `source = ${source} AND log_line`;
  const result = await connection.runAndReadAll(
    `SELECT sum(sign(step)) < 0 FROM (
       SELECT epoch_ns(time) - lag(epoch_ns(time)) OVER (ORDER BY record) AS step
       FROM ${table} WHERE ${isLine} AND time IS NOT NULL
     )`,
  );
  const newestFirst = result.value(0, 0) === true;
  if (newestFirst) await connection.run(`UPDATE ${table} SET position = -position WHERE ${isLine}`);
  // A line with no time, such as a panic's, goes with the line that was written before it.
  await connection.run(
    `UPDATE ${table} line SET second = placed.second FROM (
       SELECT record, coalesce(epoch_ns(coalesce(
         last_value(time IGNORE NULLS) OVER (ORDER BY position), (SELECT min(time) FROM ${table} WHERE ${isLine})
       )), 0) // ${SECOND} AS second
       FROM ${table} WHERE ${isLine} QUALIFY time IS NULL
     ) placed WHERE ${isLine} AND line.record = placed.record`,
  );
  return newestFirst;
}

/** Incoming lines of one second, from one position to another, that a stored source has too. */
interface Run {
  second: number;
  low: number;
  high: number;
  /** The second has no other incoming lines. */
  whole: boolean;
}

const RUNS: Target<Run> = {
  name: 'runs',
  temporary: true,
  columns: [
    column('second', 'BIGINT', null, (run) => run.second),
    column('low', 'BIGINT', null, (run) => run.low),
    column('high', 'BIGINT', null, (run) => run.high),
    column('whole', 'BOOLEAN', null, (run) => run.whole),
  ],
};

/** `source` is null for an incoming line. `begins` and `ends` tell whether its file does so in this second. */
type LineDigest = [
  second: number,
  source: number | null,
  position: number,
  digest: bigint,
  begins: boolean,
  ends: boolean,
];

async function knownRuns(connection: DuckDBConnection, cluster: Cluster): Promise<Run[]> {
  const result = await connection.stream(
    `WITH stored AS (FROM _store.records WHERE ${ofCluster(cluster)} AND second IN (SELECT second FROM incoming)),
     bounds AS (
       SELECT source, min(second) AS low, max(second) AS high FROM _store.records
       WHERE source IN (SELECT source FROM stored) GROUP BY source
     )
     SELECT second::DOUBLE, source::DOUBLE, position::DOUBLE, hash(text), second = low, second = high
     FROM stored JOIN bounds USING (source)
     UNION ALL
     SELECT second, NULL, position, hash(text), second = low, second = high
     FROM incoming, (SELECT min(second) AS low, max(second) AS high FROM incoming)
     WHERE second IN (SELECT second FROM stored)
     ORDER BY ALL`,
  );
  const runs: Run[] = [];
  let lines: LineDigest[] = [];
  for await (const rows of result.yieldRows()) {
    for (const line of rows as LineDigest[]) {
      if (line[0] !== lines[0]?.[0]) {
        runs.push(...runsIn(lines));
        lines = [];
      }
      lines.push(line);
    }
  }
  return runs.concat(runsIn(lines));
}

function runsIn(linesOfSecond: readonly LineDigest[]): Run[] {
  const pieces = groupBy(linesOfSecond, ([, source]) => source);
  const incoming = pieces.get(null) ?? [];
  pieces.delete(null);
  return [...pieces.values()].flatMap((stored) => {
    const shared = incoming.slice(...(sharedLines(pieceOf(incoming), pieceOf(stored)) ?? [0, 0]));
    const first = shared[0];
    const last = shared.at(-1);
    return first && last
      ? [{ second: first[0], low: first[2], high: last[2], whole: shared.length === incoming.length }]
      : [];
  });
}

function pieceOf(lines: readonly LineDigest[]): Piece<bigint> {
  const [, , , , begins = false, ends = false] = lines[0] ?? [];
  return { lines: lines.map(([, , , digest]) => digest), begins, ends };
}
