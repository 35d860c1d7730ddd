// Everything in the database but its truth: the relations that users query, and what lets a replay resume.
import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { serialize } from 'node:v8';
import type { DuckDBConnection } from '@duckdb/node-api';
import { InsertQueue, Rows, insert } from './insert.js';
import { DERIVED, type WorkloadResult } from './relations.js';
import { type Cluster, RECORDS, SOURCES, SUBJECTS, inCluster, ofCluster } from './schema.js';
import { LINKS, SEGMENTS } from './segments.js';
import { SPANS } from './spans.js';
import { type Table, column, tableOf, viewOf } from './table.js';

/** Of the source code, set by the build. */
declare const ENGINE_DIGEST: string | undefined;

const TRUTH = ['meta', ...[SOURCES, RECORDS, SUBJECTS].map(({ name }) => name)];

const definitions = (): string =>
  [...[SPANS, LINKS, SEGMENTS, ...DERIVED].map(tableOf), ...[SOURCES, RECORDS, ...DERIVED].map(viewOf)].join(';\n');

/** Segments are stored in V8's serial form, whose version heads every value. */
const engine = (): string =>
  createHash('sha256')
    .update(typeof ENGINE_DIGEST === 'string' ? ENGINE_DIGEST : definitions())
    .update(serialize(null))
    .digest('hex');

/** Whether this very engine derived the tables, so that it may build on them. */
export async function isCurrent(connection: DuckDBConnection): Promise<boolean> {
  return (await connection.runAndReadAll('SELECT engine FROM _store.meta')).value(0, 0) === engine();
}

export async function markCurrent(connection: DuckDBConnection): Promise<void> {
  await connection.run('UPDATE _store.meta SET engine = $1', [engine()]);
}

/** Leaves this engine's tables, empty, and none of another engine's. */
export async function resetDerived(connection: DuckDBConnection): Promise<void> {
  const tables = await connection.runAndReadAll(
    "SELECT table_name FROM duckdb_tables() WHERE database_name = current_database() AND schema_name = '_store'",
  );
  const drops = (tables.getRows().flat() as string[])
    .filter((name) => !TRUTH.includes(name))
    .map((name) => `"${name.replaceAll('"', '""')}"`)
    .map((name) => `DROP VIEW IF EXISTS main.${name}; DROP TABLE _store.${name}`);
  await connection.run([...drops, definitions(), 'UPDATE _store.meta SET engine = NULL'].join(';\n'));
}

/** A workload to replay, but for its first `kept` segments. */
export interface Redo {
  workload: string;
  kept: number;
}

const REDONE: Pick<Table<Redo>, 'name' | 'columns'> = {
  name: 'redone',
  columns: [
    column('id', 'VARCHAR', null, (redo) => redo.workload),
    column('kept', 'BIGINT', null, (redo) => redo.kept),
  ],
};

/** Drops the rows of the segments to replay, those about their workloads as wholes, and those about no workload. */
export async function dropDerived(
  connection: DuckDBConnection,
  cluster: Cluster,
  redos: readonly Redo[],
): Promise<void> {
  await connection.run('CREATE OR REPLACE TEMP TABLE redone (id VARCHAR, kept BIGINT)');
  await insert(connection, REDONE, redos, 'main');
  for (const { name } of [SEGMENTS, ...DERIVED]) {
    await connection.run(
      `DELETE FROM _store.${name} old WHERE ${ofCluster(cluster)} AND (workload IS NULL OR EXISTS (
         FROM redone WHERE redone.id = old.workload AND coalesce(old.segment >= redone.kept, true)
       ))`,
    );
  }
}

/**
 * Adds what `dropDerived` made room for. A result has all of its workload's segments, but the kept ones have no
 * frames. Results are taken one at a time, as a year of them need not fit in memory.
 */
export async function addDerived(
  connection: DuckDBConnection,
  cluster: Cluster,
  results: Iterable<WorkloadResult & { kept: number }>,
): Promise<void> {
  const queues = [SEGMENTS, ...DERIVED].map((relation) => ({
    relation,
    segmentOf: relation.columns.find(({ name }) => name === 'segment')?.of,
    rows: new Rows(inCluster(cluster, relation)),
  }));
  const inserts = new InsertQueue(connection);
  try {
    for (const result of results) {
      for (const { relation, segmentOf, rows } of queues) {
        for (const item of relation.itemsOf(result)) {
          const isKept = Number(segmentOf?.(item) ?? Infinity) < result.kept;
          if (!isKept && rows.add(item)) await inserts.start(rows);
        }
      }
      // A statement goes through its steps only as the event loop turns.
      await nextTurn();
    }
    for (const { rows } of queues) await inserts.start(rows);
  } finally {
    await inserts.done();
  }
}
