import type { DuckDBConnection } from '@duckdb/node-api';
import { contentOf } from '../parsers/input/record-text.js';
import { decodeBatch } from './decode.js';
import { groupBy } from './domain/collections.js';
import type { Source } from './domain/record.js';
import type { ObservationBuffer } from './store/buffer.js';
import { reading } from './store/database.js';
import { storedRecords, storedSources } from './store/recall.js';

/** Decodes a database's records into the buffer, as if from their files. Its sources are numbered from `firstId`. */
export const gatherStored = (db: string, buffer: ObservationBuffer, firstId: number): Promise<Source[]> =>
  reading(db, (connection) => gatherFrom(connection, buffer, firstId));

export async function gatherFrom(
  connection: DuckDBConnection,
  buffer: ObservationBuffer,
  firstId: number,
): Promise<Source[]> {
  const sources = await storedSources(connection, firstId);
  const roles = new Map(sources.map(({ id, role }) => [id, role]));
  for await (const batch of storedRecords(connection, firstId)) {
    for (const [role = 'records', stored] of groupBy(batch, ({ source }) => roles.get(source))) {
      const records = stored.map(({ source, line, record, time, origin, text }) => {
        return { source, line, record, time, origin, content: contentOf(text) };
      });
      for (const decoded of await decodeBatch(records, role)) {
        if (Array.isArray(decoded)) for (const observation of decoded) buffer.add(observation);
      }
    }
  }
  return sources;
}
