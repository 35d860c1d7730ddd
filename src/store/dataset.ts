// The documented relations as a folder of Parquet: RELATION/cluster=NAME/month=YYYY-MM/*.parquet.
import { mkdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { groupBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { reading } from './database.js';
import { withParquet } from './duckdb.js';
import { inScratchFolder } from './folder.js';
import { identifier } from './parquet.js';
import { filesIn, swapIn } from './swap.js';
import { quoted } from './table.js';

interface ExportedRelation {
  name: string;
  columns: { name: string; type: string }[];
}

export interface Exported {
  cluster: string | null;
  rows: number;
}

/** Spark reads no nanosecond timestamps. So a time is written in microseconds, and again as an integer with this suffix. */
const NANOS = '_ns';
const NO_MONTH = 'none';
const PARQUET = 'FORMAT parquet, COMPRESSION zstd';

/** Replaces the files of the database's clusters, all of them or none, and touches no other. */
export const writeDataset = (db: string, folder: string): Promise<Exported[]> =>
  // The reader vouches for the database and keeps writers out, but can write no file itself.
  reading(db, () =>
    withParquet(folder, async (connection) => {
      await connection.run(`ATTACH ${quoted(resolve(db))} AS history (TYPE duckdb, READ_ONLY); USE history`);
      const relations = await relationsIn(connection);
      const clusters = await clustersIn(connection, relations);
      if (!clusters.length) throw new InputError(`There is nothing to export in ${db}. Load some records with ingest.`);
      await mkdir(folder, { recursive: true });
      // Readers pass over a name that begins with a dot.
      return inScratchFolder((stage) => replace(connection, relations, clusters, stage), resolve(folder, '.export-'));
    }),
  );

async function replace(
  connection: DuckDBConnection,
  relations: ExportedRelation[],
  clusters: Exported['cluster'][],
  stage: string,
): Promise<Exported[]> {
  const exported = clusters.map((cluster) => ({ cluster, rows: 0 }));
  const fresh = join(stage, 'new');
  const parts: string[] = [];
  for (const tally of exported) {
    for (const relation of relations) {
      const part = join(relation.name, `cluster=${partitionOf(tally.cluster)}`);
      tally.rows += await writePart(connection, relation, tally.cluster, join(fresh, part));
      parts.push(part);
    }
  }
  swapIn(dirname(stage), parts, fresh, stage);
  return exported;
}

/** One segment of a path, whatever the name. The word NULL and Hive's own marker would be read as no name at all. */
function partitionOf(cluster: string | null): string {
  if (cluster === null) return '__HIVE_DEFAULT_PARTITION__';
  return cluster.replace(/^n(?=ull$)|^_|[^\w.-]/giu, (char) =>
    Buffer.from(char).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

async function writePart(
  connection: DuckDBConnection,
  { name, columns }: ExportedRelation,
  cluster: string | null,
  folder: string,
): Promise<number> {
  const kept = columns.filter((column) => column.name !== 'cluster');
  const values = kept.map(({ name, type }) => {
    const id = identifier(name);
    if (type !== 'TIMESTAMP_NS') return id;
    return `make_timestamp(epoch_ns(${id}) // 1000) AS ${id}, epoch_ns(${id}) AS ${identifier(name + NANOS)}`;
  });
  const months = kept
    .filter(({ type }) => type === 'TIMESTAMP_NS')
    .map(({ name }) => `strftime(r.${identifier(name)}, '%Y-%m')`);
  const month = `coalesce(${[...months, quoted(NO_MONTH)].join(', ')})`;
  const from = `FROM ${identifier(name)} r WHERE cluster IS NOT DISTINCT FROM ${cluster === null ? 'NULL' : quoted(cluster)}`;
  await mkdir(folder, { recursive: true });
  const { rowsChanged } = await connection.run(
    `COPY (SELECT ${values.join(', ')}, ${month} AS month ${from}) TO ${quoted(folder)} (${PARQUET}, PARTITION_BY (month))`,
  );
  if (rowsChanged === 0) {
    // A reader needs a file to learn the columns from.
    const file = join(folder, `month=${NO_MONTH}`, 'data_0.parquet');
    await mkdir(dirname(file));
    await connection.run(`COPY (SELECT ${values.join(', ')} ${from}) TO ${quoted(file)} (${PARQUET})`);
  }
  return rowsChanged;
}

async function relationsIn(connection: DuckDBConnection): Promise<ExportedRelation[]> {
  const result = await connection.runAndReadAll(
    `SELECT table_name AS name, list({name: column_name, type: data_type} ORDER BY column_index) AS columns
     FROM duckdb_columns() WHERE database_name = 'history' AND schema_name = 'main' AND comment IS NOT NULL
     GROUP BY ALL HAVING bool_or(column_name = 'cluster') ORDER BY name`,
  );
  return result.getRowObjectsJS() as unknown as ExportedRelation[];
}

async function clustersIn(connection: DuckDBConnection, relations: ExportedRelation[]): Promise<Exported['cluster'][]> {
  const selects = relations.map(({ name }) => `SELECT cluster FROM ${identifier(name)}`);
  const result = await connection.runAndReadAll(`${selects.join(' UNION ')} ORDER BY 1`);
  return result.getRows().flat() as Exported['cluster'][];
}

/** As `reading` is for a database: the work sees the same relations, and can reach no file but theirs. */
export const readingDataset = <T>(folder: string, work: (connection: DuckDBConnection) => Promise<T>): Promise<T> =>
  withParquet(folder, async (connection) => {
    const files = (await filesIn(folder)).map(({ relation, path }) => ({
      relation,
      path: quoted(resolve(folder, path)),
    }));
    if (!files.length) {
      throw new InputError(`${folder} is a folder with no export in it. To query the records in it, leave out --db.`);
    }
    for (const [name, own] of groupBy(files, ({ relation }) => relation))
      await createView(
        connection,
        name,
        own.map(({ path }) => path),
      );
    await connection.run(
      `SET allowed_paths = [${files.map(({ path }) => path).join(', ')}];
       SET enable_external_access = false; SET lock_configuration = true`,
    );
    return work(connection);
  });

async function createView(connection: DuckDBConnection, name: string, files: readonly string[]): Promise<void> {
  // The types keep a cluster named 007 from becoming a number. Clusters may have exported with different versions.
  const source = `read_parquet([${files.join(', ')}], union_by_name = true,
    hive_partitioning = true, hive_types = {cluster: VARCHAR, month: VARCHAR})`;
  const names = (await connection.runAndReadAll(`FROM ${source} LIMIT 0`)).columnNames();
  const added = new Set(['cluster', 'month', ...names.map((name) => name + NANOS)]);
  const values = names
    .filter((name) => !added.has(name))
    .map(
      (name) =>
        (names.includes(name + NANOS) ? `make_timestamp_ns(${identifier(name + NANOS)}) AS ` : '') + identifier(name),
    );
  await connection.run(`CREATE VIEW ${identifier(name)} AS SELECT cluster, ${values.join(', ')} FROM ${source}`);
}
