import { decodeBatch } from '../../parsers/decode.js';
import { contentOf } from '../../parsers/input/record-text.js';
import type { OnItem } from '../../parsers/read.js';
import { groupBy } from '../core/collections.js';
import type { Observation } from '../core/observation.js';
import type { InputRecord, Source } from '../core/record.js';
import type { Instant } from '../core/time.js';
import type { ObservationBuffer } from '../engine/buffer.js';
import { reading } from './database.js';
import { isCurrent } from './derived.js';
import { maskedText } from './mask-again.js';
import { type StoredRecord, storedClusters, storedEnds, storedRecords, storedSources } from './recall.js';
import { type Cluster, ofCluster } from './schema.js';

export const clustersStored = (db: string): Promise<Cluster[]> => reading(db, storedClusters);

/** Decodes a cluster's records into the buffer, as if from their files. Its sources are numbered from `firstId`. */
export const gatherStored = (
  db: string,
  cluster: Cluster,
  buffer: ObservationBuffer,
  firstId: number,
  onItem?: OnItem,
): Promise<{ sources: Source[]; ends: Map<string, Instant> }> =>
  reading(db, async (connection) => {
    const sources = await storedSources(connection, cluster, firstId);
    const isMasked = await isCurrent(connection);
    const stored = storedRecords(connection, ofCluster(cluster), firstId);
    await decodeStored(isMasked ? stored : maskedAgain(stored), sources, (each) => buffer.add(each), onItem);
    return { sources, ends: await storedEnds(connection, cluster) };
  });

/** A reader cannot change what another build stored, and has to join it with files that are masked today. */
async function* maskedAgain(batches: AsyncIterable<StoredRecord[]>): AsyncGenerator<StoredRecord[]> {
  for await (const batch of batches) yield batch.map((record) => ({ ...record, text: maskedText(record.text) }));
}

export async function decodeStored(
  batches: AsyncIterable<StoredRecord[]>,
  sources: readonly Source[],
  take: (observation: Observation) => void,
  onItem?: OnItem,
): Promise<void> {
  const roles = new Map(sources.map(({ id, role }) => [id, role]));
  for await (const batch of batches) {
    for (const [role = 'records', stored] of groupBy(batch, ({ source }) => roles.get(source))) {
      const records = stored.map(({ source, line, record, time, origin, text }) => {
        return { source, line, record, time, origin, content: contentOf(text) };
      });
      for (const [index, observations] of (await decodeBatch(records, role)).entries()) {
        if (!Array.isArray(observations)) continue;
        observations.forEach(take);
        onItem?.({ record: records[index] as InputRecord, observations });
      }
    }
  }
}
