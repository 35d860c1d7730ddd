import { createHash } from 'node:crypto';
import type { DuckDBConnection } from '@duckdb/node-api';
import type { Source } from '../domain/record.js';
import { markRepeats } from './identity.js';
import { type Entry, RECORDS, SOURCES } from './schema.js';
import { insert } from './table.js';

/** Some records of one source. A source's parts come together, and its account is complete once `last` is set. */
export interface Part {
  source: Source;
  entries: Entry[];
  last: boolean;
}

/** Stores what is new, and counts it. A source can be new with no new record, as it may still show time passing. */
export async function load(
  connection: DuckDBConnection,
  parts: AsyncIterable<Part>,
): Promise<{ sources: number; records: number }> {
  const added = { sources: 0, records: 0 };
  const clear = 'CREATE OR REPLACE TEMP TABLE incoming AS FROM _store.records LIMIT 0';
  await connection.run(clear);
  let content = createHash('sha256');
  for await (const { source, entries, last } of parts) {
    for (const { text } of entries) content.update(text).update('\n');
    await insert(connection, { ...RECORDS, name: 'incoming' }, entries, 'main');
    if (!last) continue;
    const digest = content.update(`${source.role} ${source.end}`).digest('hex');
    if (!(await numberFrom(connection, `SELECT count(*) FROM _store.sources WHERE digest = '${digest}'`))) {
      added.sources++;
      added.records += await keepIncoming(connection, source, digest);
    }
    await connection.run(clear);
    content = createHash('sha256');
  }
  return added;
}

async function keepIncoming(connection: DuckDBConnection, source: Source, digest: string): Promise<number> {
  await markRepeats(connection, source.role);
  const id = 1 + (await numberFrom(connection, 'SELECT max(source) FROM _store.sources'));
  await insert(connection, SOURCES, [{ ...source, id, digest }]);
  await connection.run('INSERT INTO _store.records SELECT * REPLACE ($1 AS source) FROM incoming', [id]);
  return numberFrom(connection, 'SELECT count(*) FROM incoming WHERE NOT repeated');
}

const numberFrom = async (connection: DuckDBConnection, query: string): Promise<number> =>
  Number((await connection.runAndReadAll(query)).value(0, 0));
