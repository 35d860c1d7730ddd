import { createHash } from 'node:crypto';
import type { DuckDBConnection } from '@duckdb/node-api';
import type { Source } from '../core/record.js';
import { encodeRows } from './encode.js';
import { markRepeats, placeLines } from './identity.js';
import { type Target, insert, inserting, nameOf } from './insert.js';
import {
  type Cluster,
  RECORDS,
  type RecordEntry,
  SOURCES,
  SUBJECTS,
  inCluster,
  ofCluster,
  withCell,
} from './schema.js';

/** Some records of one source. A source's parts come together, and its account is complete once `last` is set. */
export interface Part {
  /** Its id is the one to store, from `nextSource` on. */
  source: Source;
  entries: RecordEntry[];
  /** What the source has had records of so far. */
  subjects: ReadonlySet<string>;
  last: boolean;
}

/** A source can be new with no new record, as it may still show time passing. */
export interface Added {
  source: number;
  /** How many were new. */
  records: number;
  /** None of its records was left out. */
  whole: boolean;
}

export const nextSource = async (connection: DuckDBConnection): Promise<number> =>
  1 + (await numberFrom(connection, 'SELECT max(source) FROM _store.sources'));

/** Stores what the cluster lacks. */
export const load = (connection: DuckDBConnection, cluster: Cluster, parts: AsyncIterable<Part>): Promise<Added[]> =>
  inserting(connection, async (queue) => {
    const added: Added[] = [];
    let table: Target<RecordEntry> | null = null;
    let content = createHash('sha256');
    for await (const part of parts) {
      const { source, entries, last } = part;
      table ??= await tableFor(connection, cluster, source);
      if (entries.length) content.update(entries.map(({ text }) => text).join('\n')).update('\n');
      await queue.add(table, encodeRows(table.columns, entries));
      if (!last) continue;
      await queue.flush();
      const digest = content.update(`${source.role} ${source.end}`).digest('hex');
      const known = `SELECT count(*) FROM _store.sources WHERE digest = '${digest}' AND ${ofCluster(cluster)}`;
      if (!(await numberFrom(connection, known))) added.push(await keep(connection, cluster, part, digest, table));
      if (table.temporary) await connection.run('DROP TABLE incoming');
      table = null;
      content = createHash('sha256');
    }
    return added;
  });

/** A source waits in `incoming` until its repeats are known. A cluster's first can have none. */
async function tableFor(connection: DuckDBConnection, cluster: Cluster, { id }: Source): Promise<Target<RecordEntry>> {
  const records = withCell(inCluster(cluster, RECORDS), 'source', id);
  if (!(await numberFrom(connection, `SELECT count(*) FROM _store.sources WHERE ${ofCluster(cluster)}`)))
    return records;
  await connection.run('CREATE TEMP TABLE incoming AS FROM _store.records LIMIT 0');
  return { ...records, name: 'incoming', temporary: true };
}

async function keep(
  connection: DuckDBConnection,
  cluster: Cluster,
  { source, subjects }: Part,
  digest: string,
  table: Target,
): Promise<Added> {
  const read = await numberFrom(connection, `SELECT count(*) FROM ${nameOf(table)} WHERE source = ${source.id}`);
  const newestFirst = await placeLines(connection, nameOf(table), source.id);
  if (table.temporary) await markRepeats(connection, cluster, source.role, newestFirst);
  await insert(connection, inCluster(cluster, SOURCES), [{ ...source, digest }]);
  await insert(
    connection,
    SUBJECTS,
    [...subjects].map((subject) => ({ source: source.id, subject })),
  );
  if (!table.temporary) return { source: source.id, records: read, whole: true };

  const kept = await connection.run('INSERT INTO _store.records FROM incoming');
  const records = await numberFrom(connection, 'SELECT count(*) FROM incoming WHERE NOT repeated');
  return { source: source.id, records, whole: kept.rowsChanged === read };
}

const numberFrom = async (connection: DuckDBConnection, query: string): Promise<number> =>
  Number((await connection.runAndReadAll(query)).value(0, 0));
