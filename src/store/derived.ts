// Everything in the database but its truth: the relations that users query, and what lets a replay resume.
import { createHash } from 'node:crypto';
import { serialize } from 'node:v8';
import type { DuckDBConnection } from '@duckdb/node-api';
import { type EncodedRows, encodeRows } from './encode.js';
import { type Target, insert, inserting } from './insert.js';
import { DERIVED, type WorkloadResult } from './relations.js';
import { type Cluster, RECORDS, SOURCES, SUBJECTS, inCluster, ofCluster } from './schema.js';
import { LINKS, SEGMENTS } from './segments.js';
import { SPANS } from './spans.js';
import { column, tableOf, viewOf } from './table.js';

/** Of the source code, set by the build. */
declare const ENGINE_DIGEST: string | undefined;

const TRUTH = ['meta', ...[SOURCES, RECORDS, SUBJECTS].map(({ name }) => name)];

const REPLAYED = [SEGMENTS, ...DERIVED];

const definitions = (): string =>
  [...[SPANS, LINKS, ...REPLAYED].map(tableOf), ...[SOURCES, RECORDS, ...DERIVED].map(viewOf)].join(';\n');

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

const REDONE: Target<Redo> = {
  name: 'redone',
  temporary: true,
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
  await insert(connection, REDONE, redos);
  for (const { name } of REPLAYED) {
    await connection.run(
      `DELETE FROM _store.${name} old WHERE ${ofCluster(cluster)} AND (workload IS NULL OR EXISTS (
         FROM redone WHERE redone.id = old.workload AND coalesce(old.segment >= redone.kept, true)
       ))`,
    );
  }
}

/** A workload's rows, for each table in turn. */
export type DerivedRows = EncodedRows[][];

/** The result has all of its workload's segments. The first `kept` have no frames, and give no rows. */
export const derivedRows = (cluster: Cluster, result: WorkloadResult, kept: number): DerivedRows =>
  REPLAYED.map((relation) => {
    const segmentOf = relation.columns.find(({ name }) => name === 'segment')?.of;
    const items = relation.itemsOf(result);
    const fresh = kept ? items.filter((item) => Number(segmentOf?.(item) ?? Infinity) >= kept) : items;
    return fresh.length ? encodeRows(inCluster(cluster, relation).columns, fresh) : [];
  });

/** Adds what `dropDerived` made room for. Workloads are taken one at a time, as a year of them need not fit in memory. */
export const addDerived = (connection: DuckDBConnection, workloads: Iterable<DerivedRows>): Promise<void> =>
  inserting(connection, async (queue) => {
    for (const rows of workloads) for (const [i, table] of REPLAYED.entries()) await queue.add(table, rows[i] ?? []);
  });
