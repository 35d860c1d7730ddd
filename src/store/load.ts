import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { DuckDBConnection } from '@duckdb/node-api';
import type { Source } from '../core/record.js';
import { markRepeats } from './identity.js';
import { InsertQueue, Rows, insert } from './insert.js';
import { type Cluster, RECORDS, type RecordEntry, SOURCES, SUBJECTS, inCluster, ofCluster } from './schema.js';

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
export async function load(
  connection: DuckDBConnection,
  cluster: Cluster,
  parts: AsyncIterable<Part>,
): Promise<Added[]> {
  const added: Added[] = [];
  const clear = 'CREATE OR REPLACE TEMP TABLE incoming AS FROM _store.records LIMIT 0';
  await connection.run(clear);
  const incoming = new Rows(inCluster(cluster, { ...RECORDS, name: 'incoming' }), 'main');
  let content = createHash('sha256');
  const queue = new InsertQueue(connection);
  try {
    for await (const part of parts) {
      const { source, entries, last } = part;
      content.update(entries.map(({ text }) => `${text}\n`).join(''));
      for (const entry of entries) if (incoming.add(entry)) await queue.start(incoming);
      // A statement goes through its steps only as the event loop turns.
      await nextTurn();
      if (!last) continue;
      await queue.start(incoming);
      await queue.done();
      const digest = content.update(`${source.role} ${source.end}`).digest('hex');
      const known = `SELECT count(*) FROM _store.sources WHERE digest = '${digest}' AND ${ofCluster(cluster)}`;
      if (!(await numberFrom(connection, known))) added.push(await keepIncoming(connection, cluster, part, digest));
      await connection.run(clear);
      content = createHash('sha256');
    }
  } finally {
    await Promise.allSettled([queue.done()]);
  }
  return added;
}

async function keepIncoming(
  connection: DuckDBConnection,
  cluster: Cluster,
  { source, subjects }: Part,
  digest: string,
): Promise<Added> {
  const read = await numberFrom(connection, 'SELECT count(*) FROM incoming');
  await markRepeats(connection, cluster, source.role);
  await insert(connection, inCluster(cluster, SOURCES), [{ ...source, digest }]);
  await insert(
    connection,
    SUBJECTS,
    [...subjects].map((subject) => ({ source: source.id, subject })),
  );
  const kept = await connection.run('INSERT INTO _store.records SELECT * REPLACE ($1 AS source) FROM incoming', [
    source.id,
  ]);
  const records = await numberFrom(connection, 'SELECT count(*) FROM incoming WHERE NOT repeated');
  return { source: source.id, records, whole: kept.rowsChanged === read };
}

const numberFrom = async (connection: DuckDBConnection, query: string): Promise<number> =>
  Number((await connection.runAndReadAll(query)).value(0, 0));
